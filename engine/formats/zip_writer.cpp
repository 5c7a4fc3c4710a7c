#include "engine/formats/zip_writer.h"

#include <minizip/zip.h>

#include <limits>
#include <utility>

#include "engine/base/error.h"

namespace blockscope {

ZipWriter::ZipWriter() : zip_(nullptr, [](void* zip) { return zipClose(zip, nullptr); }) {
    zlib_filefunc64_def access{};
    access.opaque = &output_;
    access.zopen64_file = [](void* output, const void* /*name*/, int /*mode*/) { return output; };
    access.zwrite_file = [](void* /*opaque*/, void* stream, const void* from, uLong size) {
        Output& output = *static_cast<Output*>(stream);
        output.bytes.replace(output.at, size, static_cast<const char*>(from), size);
        output.at += size;
        return size;
    };
    access.ztell64_file = [](void* /*opaque*/, void* stream) -> ZPOS64_T { return static_cast<Output*>(stream)->at; };
    // It seeks only to places that it has been told, to fill in an entry's checksum and size.
    access.zseek64_file = [](void* /*opaque*/, void* stream, ZPOS64_T offset, int /*origin*/) {
        static_cast<Output*>(stream)->at = static_cast<std::size_t>(offset);
        return 0L;
    };
    access.zclose_file = access.zerror_file = [](void* /*opaque*/, void* /*stream*/) { return 0; };
    zip_.reset(zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &access));
}

void ZipWriter::add(const std::string& name, std::string_view bytes) {
    zip_fileinfo info{};
    info.tmz_date.tm_mday = 1;
    const bool added =
        bytes.size() < std::numeric_limits<unsigned>::max() &&
        zipOpenNewFileInZip(zip_.get(), name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr, 0, 0) == ZIP_OK &&
        zipWriteInFileInZip(zip_.get(), bytes.data(), static_cast<unsigned>(bytes.size())) == ZIP_OK &&
        zipCloseFileInZip(zip_.get()) == ZIP_OK;
    if (!added) throw InputError(name + " is too large for a zip file.");
}

std::string ZipWriter::finish() && {
    zip_.reset();
    return std::move(output_.bytes);
}

}  // namespace blockscope
