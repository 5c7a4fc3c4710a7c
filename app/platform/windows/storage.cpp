#include "app/platform/storage.h"

#include <tuple>

#include "app/platform/folders.h"
#include "app/platform/storage_parts.h"
#include "app/platform/windows/win32.h"

namespace blockscope {
namespace {

/// No other writer can open it, which serves as its lock; it can still be read, renamed and removed.
constexpr DWORD share_with_no_writer = FILE_SHARE_READ | FILE_SHARE_DELETE;
constexpr Index most_bytes_per_call = 1 << 24;

std::error_code write_all(const Descriptor& file, std::string_view bytes) {
    for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
        const auto count = static_cast<DWORD>(std::min(std::ssize(bytes), most_bytes_per_call));
        if (WriteFile(file.handle, bytes.data(), count, &written, nullptr) == FALSE) return last_error();
    }
    return {};
}

std::string read_range(const Descriptor& file, const Path& path, Range range) {
    std::string bytes(range.size, '\0');
    for (Index done = 0; done < range.size;) {
        OVERLAPPED place{};
        place.Offset = static_cast<DWORD>(range.first + done);
        place.OffsetHigh = static_cast<DWORD>((range.first + done) >> 32);
        const auto wanted = static_cast<DWORD>(std::min(range.size - done, most_bytes_per_call));
        DWORD count = 0;
        const std::error_code error = outcome_of(ReadFile(file.handle, &bytes[done], wanted, &count, &place));
        if (error && error.value() != ERROR_HANDLE_EOF) refuse_read(path, error);
        if (count == 0) refuse_file(path, file_fault::shrunk);
        done += count;
    }
    return bytes;
}

std::tuple<Index, DWORD, DWORD> size_and_time(const Descriptor& file) {
    FILETIME written{};
    GetFileTime(file.handle, nullptr, nullptr, &written);
    return {file.size(), written.dwHighDateTime, written.dwLowDateTime};
}

/// Says whether `path` is a pipe or device, and refuses one that no file may replace.
bool check_target(const Path& path) {
    if (is_folder(path)) refuse_write(path, std::make_error_code(std::errc::is_a_directory));
    const Descriptor earlier(path, FILE_READ_ATTRIBUTES);
    if (earlier.has(FILE_ATTRIBUTE_READONLY)) refuse_write(path, std::make_error_code(std::errc::permission_denied));
    // After a colon comes the name of a hidden stream of another file.
    if (path.filename().string().find_first_of(R"(:*?"<>|)") != std::string::npos)
        refuse_file(path, R"(cannot be written: on Windows a name holds none of : * ? " < > |)");
    return earlier.is_device();
}

}  // namespace

ByteSource open_file(const Path& path) {
    const auto file = std::make_shared<Descriptor>(path, GENERIC_READ);
    if (!file->is_open()) refuse_read(path, file->error);
    if (file->is_device()) refuse_file(path, file_fault::device);
    if (file->has(FILE_ATTRIBUTE_DIRECTORY)) refuse_file(path, file_fault::folder);
    return {.name = path.string(),
            .size = file->size(),
            .read = [file, path](Range range) { return read_range(*file, path, range); },
            .has_changed = [file, opened = size_and_time(*file)] { return size_and_time(*file) != opened; }};
}

StagedFile::StagedFile(const Path& path, std::string_view bytes) : target_(is_link(path) ? resolved(path) : path) {
    if (check_target(path)) {
        const Descriptor stream(path, GENERIC_WRITE);
        if (const std::error_code error = stream.is_open() ? write_all(stream, bytes) : stream.error)
            refuse_write(path, error);
        return;
    }
    for (int attempt = 0; temporary_.empty(); ++attempt) {
        const Path name = staging_name(target_, attempt);
        const auto file = std::make_shared<const Descriptor>(name, GENERIC_WRITE, share_with_no_writer, CREATE_ALWAYS);
        if (file->error.value() == ERROR_SHARING_VIOLATION) continue;
        if (!file->is_open()) refuse_write(path, file->error);
        std::error_code error = write_all(*file, bytes);
        if (!error) error = outcome_of(FlushFileBuffers(file->handle));
        if (error) {
            remove_file(name);
            refuse_write(path, error);
        }
        temporary_ = name;
        lock_ = file;
    }
}

void replace_file(const Path& from, const Path& to) {
    const std::error_code error = rename_file(from, to);
    if (error.value() == ERROR_ACCESS_DENIED || error.value() == ERROR_SHARING_VIOLATION)
        refuse_file(to, "cannot be replaced. If it is open in another program, close it there");
    if (error) refuse_write(to, error);
}

GrowingFile::GrowingFile(Path path)
    : path_(std::move(path)),
      descriptor_(std::make_shared<const Descriptor>(path_, GENERIC_WRITE | FILE_READ_ATTRIBUTES, share_with_no_writer,
                                                     OPEN_ALWAYS)),
      size_(descriptor_->size()) {
    if (descriptor_->error.value() == ERROR_SHARING_VIOLATION) refuse_file(path_, file_fault::being_written);
    if (!descriptor_->is_open()) refuse_write(path_, descriptor_->error);
    SetFilePointerEx(descriptor_->handle, {}, nullptr, FILE_END);
}

void GrowingFile::append(std::string_view bytes) {
    if (const std::error_code error = write_all(*descriptor_, bytes)) refuse_write(path_, error);
    size_ += std::ssize(bytes);
}

void GrowingFile::clear() {
    SetFilePointerEx(descriptor_->handle, {}, nullptr, FILE_BEGIN);
    if (SetEndOfFile(descriptor_->handle) == FALSE) refuse_write(path_, last_error());
    size_ = 0;
}

void GrowingFile::finish_as(const Path& target) {
    if (FlushFileBuffers(descriptor_->handle) == FALSE) refuse_write(target, last_error());
    replace_file(path_, target);
}

FileLock::FileLock(const Path& path, std::chrono::milliseconds patience) {
    for (const auto deadline = std::chrono::steady_clock::now() + patience;; Sleep(1)) {
        descriptor_ = std::make_shared<const Descriptor>(path, GENERIC_WRITE, share_with_no_writer, OPEN_ALWAYS);
        if (descriptor_->is_open()) return;
        if (descriptor_->error.value() != ERROR_SHARING_VIOLATION) refuse_write(path, descriptor_->error);
        if (std::chrono::steady_clock::now() >= deadline) refuse_file(path, file_fault::locked);
    }
}

}  // namespace blockscope
