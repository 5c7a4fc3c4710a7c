#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

/// The name of a file or folder. Its text is UTF-8 on every platform, where that of std::filesystem::path is in the
/// system's code page. The members mean what theirs do, and none of them looks at the disk.
class Path {
public:
    Path() = default;
    // NOLINTBEGIN(google-explicit-constructor)
    Path(std::string_view text) : native_(std::u8string(text.begin(), text.end())) {}
    Path(const std::string& text) : Path(std::string_view(text)) {}
    Path(const char* text) : Path(std::string_view(text)) {}
    Path(std::filesystem::path native) : native_(std::move(native)) {}
    // NOLINTEND(google-explicit-constructor)

    std::string string() const { return text_of(native_.u8string()); }
    /// With / between its parts.
    std::string generic_string() const { return text_of(native_.generic_u8string()); }
    /// For app/platform only.
    const std::filesystem::path& native() const { return native_; }

    bool empty() const { return native_.empty(); }
    bool is_absolute() const { return native_.is_absolute(); }
    bool has_root_path() const { return native_.has_root_path(); }
    bool has_relative_path() const { return native_.has_relative_path(); }
    bool has_parent_path() const { return native_.has_parent_path(); }
    bool has_filename() const { return native_.has_filename(); }
    bool has_extension() const { return native_.has_extension(); }

    Path parent_path() const { return native_.parent_path(); }
    Path filename() const { return native_.filename(); }
    Path stem() const { return native_.stem(); }
    Path extension() const { return native_.extension(); }
    Path with_extension(const Path& ending) const {
        return std::filesystem::path(native_).replace_extension(ending.native_);
    }
    Path lexically_normal() const { return native_.lexically_normal(); }
    Path lexically_relative(const Path& base) const { return native_.lexically_relative(base.native_); }
    std::vector<Path> parts() const { return {native_.begin(), native_.end()}; }

    friend Path operator/(const Path& folder, const Path& name) { return folder.native_ / name.native_; }
    friend bool operator==(const Path&, const Path&) = default;
    friend std::strong_ordering operator<=>(const Path& a, const Path& b) { return a.native_.compare(b.native_) <=> 0; }

private:
    static std::string text_of(const std::u8string& text) { return {text.begin(), text.end()}; }

    std::filesystem::path native_;
};

}  // namespace blockscope
