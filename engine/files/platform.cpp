#include "engine/files/platform.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <system_error>
#include <thread>

#include "engine/base/random.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

class Descriptor {
public:
    Descriptor(const fs::path& path, int flags) : number(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (is_open()) ::close(number);
    }

    bool is_open() const { return number >= 0; }

    const int number;
};

[[noreturn]] void refuse_read(const fs::path& path, int error) {
    if (error != ENOENT) {
        throw InputError(fmt::format("{} cannot be read: {}.", path.string(), std::generic_category().message(error)));
    }
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(path, not_a_link);
    if (not_a_link) {
        const bool backslashes = path.native().find('\\') != std::string::npos;
        throw InputError(fmt::format("{} does not exist.{}", path.string(),
                                     backslashes ? " Write the path with / between its folders." : ""));
    }
    throw InputError(fmt::format("{} is a link to {}, which does not exist.", path.string(), target.string()));
}

[[noreturn]] void refuse_write(const fs::path& path, int error) {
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

std::string read_range(const Descriptor& file, const fs::path& path, Range range) {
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
bool lock_under_name(const Descriptor& file, const fs::path& name) {
    struct stat opened {};
    struct stat named {};
    return ::flock(file.number, LOCK_EX | LOCK_NB) == 0 && ::fstat(file.number, &opened) == 0 &&
           ::lstat(name.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

/// A staged file is locked for as long as its writer lives.
void remove_if_abandoned(const fs::path& name) {
    const Descriptor file(name, O_WRONLY | O_NONBLOCK | O_NOFOLLOW);
    if (file.is_open() && lock_under_name(file, name)) ::unlink(name.c_str());
}

/// The same target always has the same names, so each save clears away what a killed one left.
fs::path staging_name(const fs::path& target, int attempt) {
    const std::uint64_t hash = Random(0, target.filename().native()).bits();
    return target.parent_path() / fmt::format(".blockscope-{:016x}-{}.tmp", hash, attempt);
}

/// Not every file system can sync a folder, and the file is whole either way.
void sync_folder_of(const fs::path& file) {
    const Descriptor folder(file.has_parent_path() ? file.parent_path() : ".", O_RDONLY | O_DIRECTORY);
    if (folder.is_open()) ::fsync(folder.number);
}

}  // namespace

ByteSource open_file(const fs::path& path) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer for ever.
    const auto file = std::make_shared<Descriptor>(path, O_RDONLY | O_NONBLOCK);
    struct stat status {};
    if (!file->is_open() || ::fstat(file->number, &status) != 0) refuse_read(path, errno);
    if (S_ISDIR(status.st_mode)) throw InputError(fmt::format("{} is a folder, not a file.", path.string()));
    if (!S_ISREG(status.st_mode)) throw InputError(fmt::format("{} is a pipe or device, not a file.", path.string()));
    return {path.string(), status.st_size, [file, path](Range range) { return read_range(*file, path, range); }};
}

StagedFile::StagedFile(const fs::path& path, std::string_view bytes) : target_(path) {
    struct stat earlier {};
    const bool exists = ::stat(path.c_str(), &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode)) {
        const Descriptor stream(path, O_WRONLY);
        if (!stream.is_open() || !write_all(stream.number, bytes)) refuse_write(path, errno);
        return;
    }
    // A rename would get round a read-only file's protection, and would replace a link instead of its file.
    if (exists && ::access(path.c_str(), W_OK) != 0) refuse_write(path, errno);
    if (std::error_code unresolved; exists && fs::is_symlink(path, unresolved)) {
        target_ = fs::canonical(path, unresolved);
        if (unresolved) refuse_write(path, unresolved.value());
    }

    for (int attempt = 0; temporary_.empty(); ++attempt) {
        const fs::path name = staging_name(target_, attempt);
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
            ::unlink(name.c_str());
            refuse_write(path, error);
        }
        temporary_ = name;
        lock_ = {file, &file->number};
    }
}

StagedFile::~StagedFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

void StagedFile::commit() {
    commit_as(target_);
}

void StagedFile::commit_as(const fs::path& path) {
    if (temporary_.empty()) return;
    replace_file(temporary_, path);
    temporary_.clear();
}

void replace_file(const fs::path& from, const fs::path& to) {
    if (::rename(from.c_str(), to.c_str()) != 0) refuse_write(to, errno);
    sync_folder_of(to);
}

GrowingFile::GrowingFile(fs::path path) : path_(std::move(path)) {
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

void GrowingFile::finish_as(const fs::path& target) {
    if (::fsync(*descriptor_) != 0 || ::rename(path_.c_str(), target.c_str()) != 0) refuse_write(target, errno);
}

FileLock::FileLock(const fs::path& path, std::chrono::milliseconds patience) {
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

void remove_staged_files(const fs::path& folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        if (name.starts_with(".blockscope-") && name.ends_with(".tmp")) ::unlink(entry->path().c_str());
    }
}

fs::path user_data_folder() {
    const auto folder = [](const char* variable) {
        const char* value = std::getenv(variable);
        return fs::path(value == nullptr ? "" : value);
    };
    // The XDG specification has relative paths ignored.
    if (const fs::path data = folder("XDG_DATA_HOME"); data.is_absolute()) return data / "blockscope";
    if (const fs::path home = folder("HOME"); home.is_absolute()) return home / ".local/share/blockscope";
    return {};
}

void fail_writes_past_size_limit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void set_environment_variable(const char* name, const char* value) {
    ::setenv(name, value, 1);
}

}  // namespace blockscope
