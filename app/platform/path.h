#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

/// The name of a file or folder. On every platform its text is UTF-8, with / between the parts. The members mean what
/// those of std::filesystem::path do, and none of them looks at the disk.
class Path {
public:
    Path() = default;
    // NOLINTBEGIN(google-explicit-constructor)
    Path(std::string_view text) : native_(std::u8string(text.begin(), text.end())) {}
    Path(const std::string& text) : Path(std::string_view(text)) {}
    Path(const char* text) : Path(std::string_view(text)) {}
    Path(std::filesystem::path native) : native_(std::move(native)) {}
    // NOLINTEND(google-explicit-constructor)

    std::string string() const {
        const std::u8string units = native_.u8string();
        std::string text(units.begin(), units.end());
        std::ranges::replace(text, separator, '/');
        return text;
    }
    /// For app/platform only.
    const std::filesystem::path& native() const { return native_; }

    bool empty() const { return native_.empty(); }
    bool is_absolute() const { return native_.is_absolute() || is_on_network(); }
    bool has_root_path() const { return native_.has_root_path(); }
    bool has_relative_path() const { return native_.has_relative_path(); }
    bool has_parent_path() const { return native_.has_parent_path(); }
    bool has_filename() const { return native_.has_filename(); }
    bool has_extension() const { return native_.has_extension(); }

    /// Of Windows' //server/share. Empty for any other path, and on any other platform.
    std::string server() const { return is_on_network() ? string().substr(0, string().find('/', 2)) : ""; }
    Path parent_path() const { return native_.parent_path(); }
    Path filename() const { return native_.filename(); }
    Path stem() const { return native_.stem(); }
    Path extension() const { return native_.extension(); }
    Path with_extension(const Path& ending) const {
        return std::filesystem::path(native_).replace_extension(ending.native_);
    }
    Path lexically_normal() const {
        const Path normal = native_.lexically_normal();
        return is_on_network() && !normal.is_on_network() ? "/" + normal.string() : normal;
    }
    Path lexically_relative(const Path& base) const { return native_.lexically_relative(base.native_); }
    std::vector<Path> parts() const { return {native_.begin(), native_.end()}; }

    friend Path operator/(const Path& folder, const Path& name) {
        return name.is_on_network() ? name : Path(folder.native_ / name.native_);
    }
    friend bool operator==(const Path&, const Path&) = default;
    friend std::strong_ordering operator<=>(const Path& a, const Path& b) { return a.native_.compare(b.native_) <=> 0; }

private:
    static constexpr auto separator = static_cast<char>(std::filesystem::path::preferred_separator);

    /// Windows' //server/share, which GCC's library takes for a folder of the current drive.
    bool is_on_network() const { return separator != '/' && string().starts_with("//"); }

    std::filesystem::path native_;
};

}  // namespace blockscope
