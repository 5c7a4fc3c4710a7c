#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "engine/base/index.h"

namespace blockscope {

/// Bytes that are read a piece at a time, so that a checkpoint is never in memory twice.
struct ByteSource {
    /// What messages call it.
    std::string name;
    Index size = 0;
    /// The range must lie within `size`.
    std::function<std::string(Range)> read;
};

/// Throws an InputError if the file is missing, unreadable or no ordinary file.
ByteSource open_file(const std::filesystem::path& path);

/// New contents that are safely on the disk beside their file. Without a commit() they are thrown away; after a kill,
/// by the next save of that file.
class StagedFile {
public:
    StagedFile(const std::filesystem::path& path, std::string_view bytes);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();
    /// Gives them another name in the same folder, and leaves their file as it is.
    void commit_as(const std::filesystem::path& path);

private:
    std::filesystem::path target_;
    /// Empty once committed, and for a pipe or device, which is written directly.
    std::filesystem::path temporary_;
    std::shared_ptr<const int> lock_;
};

/// In one step, within one folder.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// A file that is written bit by bit, perhaps over several runs of the program, and by only one at a time.
class GrowingFile {
public:
    /// Keeps what the file already holds.
    explicit GrowingFile(std::filesystem::path path);

    Index size() const { return size_; }
    void append(std::string_view bytes);
    void clear();
    /// Puts it safely on the disk, then gives it its final name.
    void finish_as(const std::filesystem::path& target);

private:
    std::filesystem::path path_;
    std::shared_ptr<const int> descriptor_;
    Index size_ = 0;
};

/// Makes processes take turns. The system lets go of it when its holder ends, however that happens.
class FileLock {
public:
    /// Makes the file if need be. Throws an InputError if it cannot, or if another keeps the lock past `patience`.
    FileLock(const std::filesystem::path& path, std::chrono::milliseconds patience);

private:
    std::shared_ptr<const int> descriptor_;
};

/// Removes what killed writers left of their StagedFiles. Only for a folder where no other writer is at work.
void remove_staged_files(const std::filesystem::path& folder);

/// Blockscope's own folder in $XDG_DATA_HOME or ~/.local/share, which may not exist yet. Empty if there is no home.
std::filesystem::path user_data_folder();

/// Makes a write past the user's limit on file size fail as on a full disk. By default it ends the process.
void fail_writes_past_size_limit();

/// For this process and the libraries that it loads.
void set_environment_variable(const char* name, const char* value);

}  // namespace blockscope
