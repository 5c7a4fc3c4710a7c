#include "app/platform/storage.h"

#include "app/platform/storage_parts.h"
#include "app/platform/web/page.h"

namespace blockscope {

/// The page stores a growing file only once it is closed.
class Descriptor {
public:
    explicit Descriptor(const Path& path) : entry(page_part("disk").call<JsValue>("startGrowing", disk_name(path))) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { page_part("disk").call<void>("stopGrowing", entry); }

    const JsValue entry;
};

namespace {

/// Good only until the program's memory next grows.
JsValue view_of(std::string_view bytes) {
    return JsValue(emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const unsigned char*>(bytes.data())));
}

void write_whole(const Path& path, std::string_view bytes, const Path& shown) {
    const std::string name = disk_name(path);
    const std::error_code error = disk_error(page_part("disk").call<std::string>("write", name, view_of(bytes)));
    if (error) refuse_write(shown, error);
}

}  // namespace

ByteSource open_file(const Path& path) {
    if (is_folder(path)) refuse_file(path, file_fault::folder);
    if (!exists(path)) refuse_read(path, disk_error("missing"));
    const JsValue reader = page_part("disk").call<JsValue>("open", disk_name(path));
    const auto read = [reader, path](Range range) {
        std::string bytes(range.size, '\0');
        if (!reader.call<bool>("read", static_cast<double>(range.first), view_of(bytes)))
            refuse_file(path,
                        "can no longer be read: it has changed, or the browser has no room for it. Reload the page, "
                        "and open it again");
        return bytes;
    };
    const auto fetch = [reader](Range range) {
        return reader.call<bool>("fetch", static_cast<double>(range.first), static_cast<double>(range.size));
    };
    return {path.string(), static_cast<Index>(reader["size"].as<double>()), read, fetch};
}

StagedFile::StagedFile(const Path& path, std::string_view bytes) : target_(path) {
    if (is_folder(path)) refuse_write(path, disk_error("folder"));
    int attempt = 0;
    while (exists(staging_name(path, attempt))) ++attempt;
    write_whole(staging_name(path, attempt), bytes, path);
    temporary_ = staging_name(path, attempt);
}

void replace_file(const Path& from, const Path& to) {
    if (const std::error_code error = rename_file(from, to)) refuse_write(to, error);
}

GrowingFile::GrowingFile(Path path) : path_(std::move(path)) {
    if (!exists(path_)) write_whole(path_, {}, path_);
    descriptor_ = std::make_shared<const Descriptor>(path_);
    size_ = stamp_of(path_).size;
}

void GrowingFile::append(std::string_view bytes) {
    page_part("disk").call<void>("append", descriptor_->entry, view_of(bytes));
    size_ += std::ssize(bytes);
}

void GrowingFile::clear() {
    page_part("disk").call<void>("clear", descriptor_->entry);
    size_ = 0;
}

void GrowingFile::finish_as(const Path& target) {
    replace_file(path_, target);
}

/// Tabs take turns already: the page runs the scheduler's queue inside a transaction of the browser's database.
FileLock::FileLock(const Path& /*path*/, std::chrono::milliseconds /*patience*/) {}

}  // namespace blockscope
