#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "app/platform/path.h"
#include "engine/base/index.h"

// An assignment or a course with all that it needs. As a file it is a zip: see docs/reference/packages.md.
namespace blockscope {

constexpr Index package_version = 1;
constexpr Index max_package_files = 1000;
/// Of all its files together, unpacked.
constexpr Index max_package_bytes = Index{64} << 20;
constexpr std::string_view package_ending = ".blockscope";
constexpr std::string_view package_record_file = "package.json";

struct PackageRecord {
    bool is_assignment = false;
    /// A later package with this id is an update.
    std::string id;
    std::string title;
    /// The assignment's file or the only lesson's; empty for a folder of lessons, and for the built-in course.
    std::string opens;
    /// A course's lessons, by id and by title, which tell two courses of one id apart. None for the built-in course.
    std::set<std::string> lessons;
};

struct Package {
    PackageRecord record;
    /// By path, with / between the parts.
    std::map<std::string, std::string> files;
};

bool is_package_path(const Path& path);

std::string package_record_text(const PackageRecord& record);

// These throw an InputError that names `source` if it is damaged, too new or past a limit, or if a file's name would
// leave its folder or is not one that every system takes.
std::string package_bytes(const Package& package, const std::string& source);
Package parse_package(std::string_view bytes, const std::string& source);
Package read_package(const Path& path);
PackageRecord parse_package_record(std::string_view text, const std::string& source);

}  // namespace blockscope
