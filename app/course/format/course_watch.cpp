#include "app/course/format/course_watch.h"

#include <fmt/core.h>

#include <utility>

#include "app/course/format/course.h"
#include "app/platform/folders.h"

namespace blockscope {
namespace {

std::string stamp_of_course(const Path& course) {
    std::string stamp;
    for (const Path& file : course_files(course)) {
        const FileStamp seen = stamp_of(file);
        stamp += fmt::format("{} {} {}\n", file.string(), seen.size, seen.time);
    }
    return stamp;
}

}  // namespace

CourseWatch::CourseWatch(Path course) : course_(std::move(course)), read_(stamp_of_course(course_)), seen_(read_) {}

bool CourseWatch::changed() {
    const std::string before = std::exchange(seen_, stamp_of_course(course_));
    return seen_ == before && std::exchange(read_, seen_) != seen_;
}

}  // namespace blockscope
