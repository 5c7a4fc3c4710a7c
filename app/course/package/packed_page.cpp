#include "app/course/package/packed_page.h"

#include <fmt/core.h>

#include "app/course/progress/profile_files.h"
#include "app/session/scene/base64.h"
#include "engine/base/text.h"
#include "engine/formats/zip_writer.h"
#include "engine/text/markup.h"

namespace blockscope {
namespace {

/// SCORM's schema allows 200 characters.
std::string title_as_markup(std::string_view title) {
    std::size_t end = 0;
    for (int count = 0; count < 200 && end < title.size(); ++count) next_character(title, end);
    return escape_markup(title.substr(0, end));
}

}  // namespace

std::string packed_page(const ByteSource& page, std::string_view package, const std::string& title, bool for_lms) {
    constexpr Index max_page_bytes = 4 * max_package_bytes;
    std::string text = page.size > max_page_bytes ? "" : page.read({0, page.size});
    const auto replace = [&](std::string_view opening, std::string_view closing, const std::string& with) {
        const std::size_t start = text.find(opening);
        const std::size_t end = text.find(closing, start);
        if (end == std::string::npos)
            throw InputError(
                page.name +
                " is not Blockscope's page, or is too old to carry a package. \"./run web\" builds a new one.");
        text.replace(start + opening.size(), end - start - opening.size(), with);
    };
    replace("<script id=\"package\"", "</script>",
            fmt::format(" type=\"text/plain\"{}>{}", for_lms ? " data-scorm=\"1.2\"" : "", to_base64(package)));
    replace("<title>", "</title>", title_as_markup(title));
    return text;
}

std::string scorm_zip(const PackageRecord& record, std::string_view page) {
    // An LMS keeps its learners' records over an update only if the identifiers stay the same.
    const std::string manifest = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="blockscope-{0}" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata>
    <schema>ADL SCORM</schema>
    <schemaversion>1.2</schemaversion>
  </metadata>
  <organizations default="organization">
    <organization identifier="organization">
      <title>{1}</title>
      <item identifier="item" identifierref="page" isvisible="true">
        <title>{1}</title>
      </item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="page" type="webcontent" adlcp:scormtype="sco" href="index.html">
      <file href="index.html"/>
    </resource>
  </resources>
</manifest>
)",
                                             safe_stem(record.id), title_as_markup(record.title));
    ZipWriter zip;
    zip.add("imsmanifest.xml", manifest);
    zip.add("index.html", page);
    return std::move(zip).finish();
}

}  // namespace blockscope
