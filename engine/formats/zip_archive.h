#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/steps.h"

namespace blockscope {

/// A zip file in memory. Whatever is wrong with it throws an InputError.
class ZipArchive {
public:
    struct Entry {
        std::string name;
        /// Once it is unpacked. No more than this is ever read.
        Index size = 0;
        /// Where the archive lists it.
        std::uint64_t listed_at = 0;
    };

    /// `name` is what messages call it. The bytes must outlive the archive.
    ZipArchive(std::string name, std::string_view bytes, Index max_entries);
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;

    const std::vector<Entry>& entries() const { return entries_; }
    /// One at a time. Takes stored and deflated entries, and checks their checksum.
    Steps<std::string> unpack(const Entry& entry);

private:
    struct Cursor {
        std::string_view bytes;
        std::uint64_t at = 0;
    };

    void open();
    void require(bool sound) const;

    std::string name_;
    Cursor cursor_;
    std::unique_ptr<void, int (*)(void*)> zip_;
    std::vector<Entry> entries_;
};

}  // namespace blockscope
