#include "engine/formats/zip_archive.h"

#include <fmt/core.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "engine/base/text.h"

namespace blockscope {

ZipArchive::ZipArchive(std::string name, std::string_view bytes, Index max_entries)
    : name_(std::move(name)), cursor_{bytes}, zip_(nullptr, unzClose) {
    open();
    unz_global_info64 whole{};
    require(zip_ != nullptr && unzGetGlobalInfo64(zip_.get(), &whole) == UNZ_OK);
    if (std::cmp_greater(whole.number_entry, max_entries)) {
        throw InputError(
            fmt::format("{} has {} entries, over the limit of {}.", name_, whole.number_entry, grouped(max_entries)));
    }
    while (entries_.size() < whole.number_entry) {
        unz_file_info64 info{};
        std::array<char, 1024> text{};
        require((entries_.empty() ? unzGoToFirstFile(zip_.get()) : unzGoToNextFile(zip_.get())) == UNZ_OK &&
                unzGetCurrentFileInfo64(zip_.get(), &info, text.data(), text.size() - 1, nullptr, 0, nullptr, 0) ==
                    UNZ_OK &&
                info.uncompressed_size < std::uint64_t{1} << 48U);
        entries_.push_back({text.data(), static_cast<Index>(info.uncompressed_size), unzGetOffset64(zip_.get())});
    }
}

void ZipArchive::open() {
    zlib_filefunc64_def access{};
    access.opaque = &cursor_;
    access.zopen64_file = [](void* cursor, const void* /*name*/, int /*mode*/) { return cursor; };
    access.zread_file = [](void* /*opaque*/, void* stream, void* into, uLong size) {
        Cursor& cursor = *static_cast<Cursor*>(stream);
        const std::string_view piece = cursor.bytes.substr(cursor.at, size);
        std::memcpy(into, piece.data(), piece.size());
        cursor.at += piece.size();
        return static_cast<uLong>(piece.size());
    };
    access.ztell64_file = [](void* /*opaque*/, void* stream) -> ZPOS64_T { return static_cast<Cursor*>(stream)->at; };
    access.zseek64_file = [](void* /*opaque*/, void* stream, ZPOS64_T offset, int origin) {
        Cursor& cursor = *static_cast<Cursor*>(stream);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += cursor.at;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += cursor.bytes.size();
        if (offset > cursor.bytes.size()) return -1L;
        cursor.at = offset;
        return 0L;
    };
    access.zclose_file = access.zerror_file = [](void* /*opaque*/, void* /*stream*/) { return 0; };
    zip_.reset(unzOpen2_64("", &access));
}

void ZipArchive::require(bool sound) const {
    if (!sound) throw InputError(fmt::format("{} is a damaged or cut-off zip archive. Save it again.", name_));
}

Steps<std::string> ZipArchive::unpack(const Entry& entry) {
    require(unzSetOffset64(zip_.get(), entry.listed_at) == UNZ_OK && unzOpenCurrentFile(zip_.get()) == UNZ_OK);
    constexpr Index chunk_bytes = 1 << 18;
    std::string bytes;
    while (std::ssize(bytes) < entry.size) {
        co_await Pause();
        const std::size_t done = bytes.size();
        const auto count = static_cast<unsigned>(std::min<Index>(chunk_bytes, entry.size - std::ssize(bytes)));
        bytes.resize(done + count);
        require(std::cmp_equal(unzReadCurrentFile(zip_.get(), &bytes[done], count), count));
    }
    require(unzCloseCurrentFile(zip_.get()) == UNZ_OK);
    co_return bytes;
}

}  // namespace blockscope
