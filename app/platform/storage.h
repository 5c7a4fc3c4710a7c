#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "app/platform/path.h"
#include "engine/base/byte_source.h"

namespace blockscope {

/// An open file, as the platform has it.
class Descriptor;

/// Throws an InputError if the file is missing, unreadable or no ordinary file.
ByteSource open_file(const Path& path);

/// New contents that are safely on the disk beside their file. Without a commit() they are thrown away; after a kill,
/// by the next save of that file.
class StagedFile {
public:
    StagedFile(const Path& path, std::string_view bytes);
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    ~StagedFile();

    void commit();
    /// Gives them another name in the same folder, and leaves their file as it is.
    void commit_as(const Path& path);

private:
    Path target_;
    /// Empty once committed, and for a pipe or device, which is written directly.
    Path temporary_;
    std::shared_ptr<const Descriptor> lock_;
};

/// In one step, within one folder.
void replace_file(const Path& from, const Path& to);

/// A file that is written bit by bit, perhaps over several runs of the program, and by only one at a time.
class GrowingFile {
public:
    /// Keeps what the file already holds.
    explicit GrowingFile(Path path);

    Index size() const { return size_; }
    void append(std::string_view bytes);
    void clear();
    /// Puts it safely on the disk, then gives it its final name.
    void finish_as(const Path& target);

private:
    Path path_;
    std::shared_ptr<const Descriptor> descriptor_;
    Index size_ = 0;
};

/// Makes processes take turns. The system lets go of it when its holder ends, however that happens.
class FileLock {
public:
    /// Makes the file if need be. Throws an InputError if it cannot, or if another keeps the lock past `patience`.
    FileLock(const Path& path, std::chrono::milliseconds patience);

private:
    std::shared_ptr<const Descriptor> descriptor_;
};

/// Removes what killed writers left of their StagedFiles. Only for a folder where no other writer is at work.
void remove_staged_files(const Path& folder);

}  // namespace blockscope
