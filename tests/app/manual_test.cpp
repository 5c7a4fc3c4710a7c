#include <algorithm>
#include <filesystem>
#include <regex>
#include <set>
#include <sstream>

#include "app/course/expressions/expression.h"
#include "app/course/format/lesson_file.h"
#include "app/course/study/course_check.h"
#include "app/platform/files.h"
#include "app/session/settings/settings.h"
#include "engine/base/text.h"
#include "support/catch.h"

using namespace blockscope;

namespace {

std::filesystem::path in_manual(const std::string& name) {
    return BLOCKSCOPE_TEST_DIR "/../docs/" + name;
}

/// The anchors that a Markdown viewer makes of the headings.
std::set<std::string> anchors_of_page(const std::string& text) {
    const std::regex signs("[^\\w -]");
    std::set<std::string> anchors;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('#')) continue;
        std::string anchor = lower_case(std::regex_replace(line.substr(line.find(' ') + 1), signs, ""));
        std::ranges::replace(anchor, ' ', '-');
        anchors.insert(anchor);
    }
    return anchors;
}

}  // namespace

TEST_CASE("The reference names every setting and every function of lessons", "[manual]") {
    const std::string settings = read_text_file(in_manual("reference/settings.md"));
    for (const Setting& setting : all_settings()) {
        INFO(setting.key);
        CHECK(settings.find("`" + setting.key + "`") != std::string::npos);
    }
    const std::string lessons = read_text_file(in_manual("reference/lessons.md"));
    for (const LessonFunction& function : lesson_functions()) {
        INFO(function.signature);
        CHECK(lessons.find("`" + std::string(function.signature) + "`") != std::string::npos);
    }
}

TEST_CASE("The lesson in the teachers' guide passes the check", "[manual]") {
    const std::string guide = read_text_file(in_manual("teachers.md"));
    const std::size_t start = guide.find("# Sharing");
    Course course = load_course();
    course.lessons = {parse_lesson(guide.substr(start, guide.find("````", start) - start), "01-heads.md")};
    const CourseReport report = check_course(course, {{"dataflow", "heads", "output"}});
    CHECK(report.problems == course.problems);
    CHECK(report.seeded == 1);
}

TEST_CASE("Every link in the manual leads to a file, and to its heading", "[manual]") {
    std::vector<std::filesystem::path> pages{in_manual("../README.md"), in_manual("../CHANGELOG.md")};
    for (const auto& entry : std::filesystem::recursive_directory_iterator(in_manual(""))) {
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    }
    // An example of a link, in code, is followed by a backtick.
    const std::regex link(R"(\]\((?!https:)([^)#]*)#?([^)]*)\)(?!`))");
    Index links = 0;
    for (const std::filesystem::path& page : pages) {
        const std::string text = read_text_file(page);
        for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each, ++links) {
            INFO(page << ": " << each->str());
            const std::filesystem::path target = each->str(1).empty() ? page : page.parent_path() / each->str(1);
            REQUIRE(std::filesystem::exists(target));
            if (!each->str(2).empty()) CHECK(anchors_of_page(read_text_file(target)).contains(each->str(2)));
        }
    }
    CHECK(links > 100);
}
