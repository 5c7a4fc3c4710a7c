#include "app/course/format/course_watch.h"

#include <fmt/core.h>

#include <utility>

#include "app/course/format/course.h"

namespace blockscope {
namespace {

std::string stamp_of_course(const std::filesystem::path& course) {
    std::string stamp;
    std::error_code missing;
    for (const std::filesystem::path& file : course_files(course)) {
        stamp += fmt::format("{} {} {}\n", file.string(), std::filesystem::file_size(file, missing),
                             std::filesystem::last_write_time(file, missing).time_since_epoch().count());
    }
    return stamp;
}

}  // namespace

CourseWatch::CourseWatch(std::filesystem::path course)
    : course_(std::move(course)), read_(stamp_of_course(course_)), seen_(read_) {}

bool CourseWatch::changed(double now) {
    if (now < next_look_) return false;
    next_look_ = now + seconds_between_looks / 2;
    const std::string before = std::exchange(seen_, stamp_of_course(course_));
    return seen_ == before && std::exchange(read_, seen_) != seen_;
}

}  // namespace blockscope
