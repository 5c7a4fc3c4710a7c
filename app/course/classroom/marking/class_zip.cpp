#include "app/course/classroom/marking/class_zip.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/course/answers/typed_text.h"
#include "engine/base/error.h"

namespace blockscope {

std::vector<ZippedFile> zipped_files(const ZipArchive& zip, std::string_view zip_name) {
    std::vector<ZippedFile> all;
    Index unpacked = 0;
    for (const ZipArchive::Entry& entry : zip.entries()) {
        unpacked += entry.size;
        if (unpacked > max_class_zip_bytes) {
            throw InputError(
                fmt::format("{} unpacks to more than the limit of {} GiB. Unpack it yourself, and mark the folder.",
                            zip_name, max_class_zip_bytes >> 30));
        }
        // Some programs on Windows write backslashes, and names in a code page that the archive does not name.
        all.push_back({with_replaced(valid_utf8(entry.name), "\\", "/"), &entry});
    }
    std::ranges::stable_sort(all, {}, &ZippedFile::name);
    std::vector<ZippedFile> files;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::string& name = all[i].name;
        if (!name.ends_with('/')) {
            files.push_back(all[i]);
        } else if (i + 1 == all.size() || !all[i + 1].name.starts_with(name)) {
            files.push_back({name.substr(0, name.size() - 1)});
        }
    }
    return files;
}

}  // namespace blockscope
