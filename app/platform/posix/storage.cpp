#include "app/platform/storage.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <thread>

#include "app/platform/folders.h"
#include "app/platform/storage_parts.h"

namespace blockscope {

class Descriptor {
public:
    Descriptor(const Path& path, int flags) : number(::open(path.native().c_str(), flags | O_CLOEXEC, 0666)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) ::close(number);
    }

    bool is_open() const { return number >= 0; }

    const int number;
};

namespace {

std::error_code last_error() {
    return {errno, std::generic_category()};
}

[[noreturn]] void refuse_open(const Path& path, const std::error_code& error) {
    if (error != std::errc::no_such_file_or_directory) refuse_read(path, error);
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(path.native(), not_a_link);
    if (!not_a_link) refuse_file(path, fmt::format("is a link to {}, which does not exist", target.string()));
    if (path.string().find('\\') != std::string::npos)
        refuse_file(path, "does not exist. Write the path with / between its folders");
    refuse_read(path, error);
}

bool write_all(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) bytes.remove_prefix(written);
    }
    return true;
}

std::string read_range(const Descriptor& file, const Path& path, Range range) {
    std::string bytes(range.size, '\0');
    for (Index done = 0; done < range.size;) {
        const ssize_t count = ::pread(file.number, bytes.data() + done, range.size - done, range.first + done);
        if (count == 0) refuse_file(path, file_fault::shrunk);
        if (count < 0 && errno != EINTR) refuse_read(path, last_error());
        if (count > 0) done += count;
    }
    return bytes;
}

bool was_written_since(const Descriptor& file, const struct stat& before) {
    struct stat now {};
    return ::fstat(file.number, &now) == 0 &&
           (now.st_size != before.st_size || now.st_mtim.tv_sec != before.st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != before.st_mtim.tv_nsec);
}

/// Waits for nothing. False if another holds the lock, or if `name` has meanwhile come to mean another file.
bool lock_under_name(const Descriptor& file, const Path& name) {
    struct stat opened {};
    struct stat named {};
    return ::flock(file.number, LOCK_EX | LOCK_NB) == 0 && ::fstat(file.number, &opened) == 0 &&
           ::lstat(name.native().c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

/// A staged file is locked for as long as its writer lives.
void remove_if_abandoned(const Path& name) {
    const Descriptor file(name, O_WRONLY | O_NONBLOCK | O_NOFOLLOW);
    if (file.is_open() && lock_under_name(file, name)) ::unlink(name.native().c_str());
}

/// Not every file system can sync a folder, and the file is whole either way.
void sync_folder_of(const Path& file) {
    const Descriptor folder(file.has_parent_path() ? file.parent_path() : ".", O_RDONLY | O_DIRECTORY);
    if (folder.is_open()) ::fsync(folder.number);
}

}  // namespace

ByteSource open_file(const Path& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
    const auto file = std::make_shared<Descriptor>(path, O_RDONLY | O_NONBLOCK);
    struct stat status {};
    if (!file->is_open() || ::fstat(file->number, &status) != 0) refuse_open(path, last_error());
    if (S_ISDIR(status.st_mode)) refuse_file(path, file_fault::folder);
    if (!S_ISREG(status.st_mode)) refuse_file(path, file_fault::device);
    return {.name = path.string(),
            .size = status.st_size,
            .read = [file, path](Range range) { return read_range(*file, path, range); },
            .has_changed = [file, status] { return was_written_since(*file, status); }};
}

StagedFile::StagedFile(const Path& path, std::string_view bytes) : target_(path) {
    struct stat earlier {};
    const bool exists = ::stat(path.native().c_str(), &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        const Descriptor stream(path, O_WRONLY);
        if (!stream.is_open() || !write_all(stream.number, bytes)) refuse_write(path, last_error());
        return;
    }
    // A rename would get round a read-only file's protection, and would replace a link instead of its file.
    if (exists && ::access(path.native().c_str(), W_OK) != 0) refuse_write(path, last_error());
    if (exists && is_link(path)) target_ = resolved(path);

    for (int attempt = 0; temporary_.empty(); ++attempt) {
        const Path name = staging_name(target_, attempt);
        remove_if_abandoned(name);
        const auto file = std::make_shared<const Descriptor>(name, O_WRONLY | O_CREAT | O_EXCL);
        if (!file->is_open() && errno == EEXIST) continue;
        if (!file->is_open()) refuse_write(path, last_error());
        // Another writer may have taken it for abandoned just now. A file system without locks fails for both.
        const bool has_locks = ::flock(file->number, LOCK_EX | LOCK_NB) == 0 || errno == EWOULDBLOCK;
        if (has_locks && !lock_under_name(*file, name)) continue;
        if (exists) ::fchmod(file->number, earlier.st_mode & 0777U);
        if (!write_all(file->number, bytes) || ::fsync(file->number) != 0) {
            const std::error_code error = last_error();
            ::unlink(name.native().c_str());
            refuse_write(path, error);
        }
        temporary_ = name;
        lock_ = file;
    }
}

void replace_file(const Path& from, const Path& to) {
    if (::rename(from.native().c_str(), to.native().c_str()) != 0) refuse_write(to, last_error());
    sync_folder_of(to);
}

GrowingFile::GrowingFile(Path path) : path_(std::move(path)) {
    const auto file = std::make_shared<const Descriptor>(path_, O_WRONLY | O_CREAT | O_APPEND);
    if (!file->is_open()) refuse_write(path_, last_error());
    if (::flock(file->number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        refuse_file(path_, file_fault::being_written);
    descriptor_ = file;
    size_ = ::lseek(descriptor_->number, 0, SEEK_END);
}

void GrowingFile::append(std::string_view bytes) {
    if (!write_all(descriptor_->number, bytes)) refuse_write(path_, last_error());
    size_ += std::ssize(bytes);
}

void GrowingFile::clear() {
    if (::ftruncate(descriptor_->number, 0) != 0) refuse_write(path_, last_error());
    size_ = 0;
}

void GrowingFile::finish_as(const Path& target) {
    if (::fsync(descriptor_->number) != 0 || ::rename(path_.native().c_str(), target.native().c_str()) != 0)
        refuse_write(target, last_error());
}

FileLock::FileLock(const Path& path, std::chrono::milliseconds patience) {
    const auto file = std::make_shared<const Descriptor>(path, O_RDWR | O_CREAT);
    if (!file->is_open()) refuse_write(path, last_error());
    const auto deadline = std::chrono::steady_clock::now() + patience;
    // Any other failure means a file system without locks, where going on is better than never writing.
    while (::flock(file->number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (std::chrono::steady_clock::now() >= deadline) refuse_file(path, file_fault::locked);
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    descriptor_ = file;
}

}  // namespace blockscope
