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
#include "engine/base/random.h"

namespace blockscope {
namespace {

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

[[noreturn]] void refuse_read(const Path& path, int error) {
    if (error != ENOENT) {
        throw InputError(fmt::format("{} cannot be read: {}.", path.string(), std::generic_category().message(error)));
    }
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(path.native(), not_a_link);
    if (not_a_link) {
        const bool backslashes = path.string().find('\\') != std::string::npos;
        throw InputError(fmt::format("{} does not exist.{}", path.string(),
                                     backslashes ? " Write the path with / between its folders." : ""));
    }
    throw InputError(fmt::format("{} is a link to {}, which does not exist.", path.string(), target.string()));
}

[[noreturn]] void refuse_write(const Path& path, int error) {
    const std::string cause = error == ENOENT ? "its folder does not exist" : std::generic_category().message(error);
    throw InputError(fmt::format("{} cannot be written: {}.", path.string(), cause));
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
        if (count == 0) throw InputError(fmt::format("{} became shorter while it was being read.", path.string()));
        if (count < 0 && errno != EINTR) refuse_read(path, errno);
        if (count > 0) done += count;
    }
    return bytes;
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

/// The same target always has the same names, so each save clears away what a killed one left.
Path staging_name(const Path& target, int attempt) {
    const std::uint64_t hash = Random(0, target.filename().string()).bits();
    return target.parent_path() / fmt::format(".blockscope-{:016x}-{}.tmp", hash, attempt);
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
    if (!file->is_open() || ::fstat(file->number, &status) != 0) refuse_read(path, errno);
    if (S_ISDIR(status.st_mode)) throw InputError(fmt::format("{} is a folder, not a file.", path.string()));
    if (!S_ISREG(status.st_mode)) throw InputError(fmt::format("{} is a pipe or device, not a file.", path.string()));
    return {path.string(), status.st_size, [file, path](Range range) { return read_range(*file, path, range); }};
}

StagedFile::StagedFile(const Path& path, std::string_view bytes) : target_(path) {
    struct stat earlier {};
    const bool exists = ::stat(path.native().c_str(), &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        const Descriptor stream(path, O_WRONLY);
        if (!stream.is_open() || !write_all(stream.number, bytes)) refuse_write(path, errno);
        return;
    }
    // A rename would get round a read-only file's protection, and would replace a link instead of its file.
    if (exists && ::access(path.native().c_str(), W_OK) != 0) refuse_write(path, errno);
    if (exists && is_link(path)) target_ = resolved(path);

    for (int attempt = 0; temporary_.empty(); ++attempt) {
        const Path name = staging_name(target_, attempt);
        remove_if_abandoned(name);
        const auto file = std::make_shared<const Descriptor>(name, O_WRONLY | O_CREAT | O_EXCL);
        if (!file->is_open() && errno == EEXIST) continue;
        if (!file->is_open()) refuse_write(path, errno);
        // Another writer may have taken it for abandoned just now. A file system without locks fails for both.
        const bool has_locks = ::flock(file->number, LOCK_EX | LOCK_NB) == 0 || errno == EWOULDBLOCK;
        if (has_locks && !lock_under_name(*file, name)) continue;
        if (exists) ::fchmod(file->number, earlier.st_mode & 0777U);
        if (!write_all(file->number, bytes) || ::fsync(file->number) != 0) {
            const int error = errno;
            ::unlink(name.native().c_str());
            refuse_write(path, error);
        }
        temporary_ = name;
        lock_ = {file, &file->number};
    }
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) ::unlink(temporary_.native().c_str());
}

void StagedFile::commit() {
    commit_as(target_);
}

void StagedFile::commit_as(const Path& path) {
    if (temporary_.empty()) return;
    replace_file(temporary_, path);
    temporary_ = {};
}

void replace_file(const Path& from, const Path& to) {
    if (::rename(from.native().c_str(), to.native().c_str()) != 0) refuse_write(to, errno);
    sync_folder_of(to);
}

GrowingFile::GrowingFile(Path path) : path_(std::move(path)) {
    const auto file = std::make_shared<const Descriptor>(path_, O_WRONLY | O_CREAT | O_APPEND);
    if (!file->is_open()) refuse_write(path_, errno);
    if (::flock(file->number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw InputError(fmt::format("{} is already being written, perhaps by another window.", path_.string()));
    }
    descriptor_ = {file, &file->number};
    size_ = ::lseek(*descriptor_, 0, SEEK_END);
}

void GrowingFile::append(std::string_view bytes) {
    if (!write_all(*descriptor_, bytes)) refuse_write(path_, errno);
    size_ += std::ssize(bytes);
}

void GrowingFile::clear() {
    if (::ftruncate(*descriptor_, 0) != 0) refuse_write(path_, errno);
    size_ = 0;
}

void GrowingFile::finish_as(const Path& target) {
    if (::fsync(*descriptor_) != 0 || ::rename(path_.native().c_str(), target.native().c_str()) != 0)
        refuse_write(target, errno);
}

FileLock::FileLock(const Path& path, std::chrono::milliseconds patience) {
    const auto file = std::make_shared<const Descriptor>(path, O_RDWR | O_CREAT);
    if (!file->is_open()) refuse_write(path, errno);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    // Any other failure means a file system without locks, where going on is better than never writing.
    while (::flock(file->number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (std::chrono::steady_clock::now() >= deadline) {
            throw InputError(fmt::format("{} is locked by another window.", path.string()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    descriptor_ = {file, &file->number};
}

void remove_staged_files(const Path& folder) {
    for (const Path& file : list_folder(folder)) {
        const std::string name = file.filename().string();
        if (name.starts_with(".blockscope-") && name.ends_with(".tmp")) remove_file(file);
    }
}

}  // namespace blockscope
