#include "app/course/format/course.h"

#include <fmt/core.h>

#include <set>
#include "app/course/format/lesson_file.h"
#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool is_markdown_name(const Path& path) {
    return lower_case(path.extension().string()) == ".md";
}

std::vector<Path> markdown_files_in(const Path& folder) {
    std::vector<Path> files = list_folder(folder);
    std::erase_if(files, [](const Path& file) {
        const std::string name = lower_case(file.filename().string());
        return !is_markdown_name(name) || name == "readme.md" || name.starts_with('.');
    });
    return files;
}

void refuse_repeated_ids(const Course& course, const Lesson& lesson) {
    if (const Lesson* other = course.find_lesson(lesson.id))
        throw lesson.place.error(
            fmt::format("{} also has the id \"{}\". Give this lesson another.", other->place.file, lesson.id));
    if (lesson.id == "practice")
        throw lesson.place.error("The id \"practice\" is that of practice mode. Give this lesson another.");
    const std::vector<const Exercise*> own = lesson.every_exercise();
    for (const Exercise* exercise : own) {
        const Exercise* first = course.find_exercise(exercise->id);
        if (first == nullptr) first = *std::ranges::find(own, exercise->id, &Exercise::id);
        if (first == exercise) continue;
        throw exercise->place.error(
            fmt::format("The exercise on line {} of {} also has the id \"{}\". Give this one another.",
                        first->place.line, first->place.file, exercise->id));
    }
}

template <class Read>
void add_course_file(Course& course, const std::string& file, const Read& read) {
    try {
        if (is_glossary_name(file)) {
            for (GlossaryTerm& term : parse_glossary(read(), file)) {
                std::erase_if(course.glossary,
                              [&](const GlossaryTerm& old) { return lower_case(old.name) == lower_case(term.name); });
                course.glossary.push_back(std::move(term));
            }
            return;
        }
        Lesson lesson = parse_lesson(read(), file);
        refuse_repeated_ids(course, lesson);
        course.lessons.push_back(std::move(lesson));
    } catch (const InputError& error) {
        course.problems.emplace_back(error.what());
    }
}

void refuse_bad_names(const Course& course, const std::vector<Unit>& units) {
    std::set<std::string> placed;
    for (const Unit& unit : units) {
        for (const Passage& id : unit.lessons) {
            const std::string whole = id.blame([&] { return course.lesson_named(id.text).id; });
            if (whole != id.text) throw id.error(fmt::format("Give this lesson's whole id: \"{}\".", whole));
            if (!placed.insert(whole).second) throw id.error(fmt::format("\"{}\" is in a unit already.", whole));
        }
        for (const Passage& id : unit.test) {
            const Exercise* exercise = id.blame([&] { return &course.exercise_named(id.text); });
            if (exercise->retired || !exercise->seeded())
                throw id.error(
                    fmt::format("\"{}\" cannot be in a test, which needs exercises that are on offer and draw their "
                                "givens from a seed.",
                                id.text));
        }
    }
}

template <class Read>
void add_units(Course& course, const std::string& file, const Read& read) {
    try {
        std::vector<Unit> units = parse_units(read(), file);
        refuse_bad_names(course, units);
        course.units = std::move(units);
    } catch (const InputError& error) {
        course.problems.emplace_back(error.what());
    }
}

void sort_lessons(Course& course) {
    std::vector<std::string> order{"tour"};
    for (const Unit& unit : course.units) {
        for (const Passage& id : unit.lessons) order.push_back(id.text);
    }
    std::ranges::stable_sort(course.lessons, {}, [&](const Lesson& lesson) {
        return std::pair(std::ranges::find(order, lesson.id) - order.begin(), lesson.number.value_or(INT64_MAX));
    });
}

[[noreturn]] void refuse_unknown_id(const Course& course, std::string_view what, std::string_view id,
                                    const std::vector<std::string>& ids) {
    throw InputError(fmt::format("There is no {} \"{}\".{} {}", what, id, did_you_mean(id, ids),
                                 course.problems.empty() ? "\"blockscope lessons list\" lists them."
                                                         : "A file could not be read: " + course.problems.front()));
}

}  // namespace

const Lesson* Course::find_lesson(std::string_view id) const {
    const auto found =
        std::find_if(lessons.begin(), lessons.end(), [&](const Lesson& lesson) { return lesson.id == id; });
    return found == lessons.end() ? nullptr : &*found;
}

const Exercise* Course::find_exercise(std::string_view id) const {
    for (const Lesson& lesson : lessons) {
        for (const Exercise* exercise : lesson.every_exercise()) {
            if (exercise->id == id) return exercise;
        }
    }
    return nullptr;
}

const Unit* Course::unit_of(const Lesson& lesson) const {
    const auto found = std::ranges::find_if(
        units, [&](const Unit& unit) { return std::ranges::count(unit.lessons, lesson.id, &Passage::text) > 0; });
    return found == units.end() ? nullptr : &*found;
}

const Unit* Course::find_test(std::string_view id) const {
    const auto found = std::ranges::find(units, id, &Unit::test_id);
    return found == units.end() || found->test.empty() ? nullptr : &*found;
}

bool Course::is_core(const Lesson& lesson) const {
    const Unit* unit = unit_of(lesson);
    return unit != nullptr && std::ranges::count(unit->core, lesson.id, &Passage::text) > 0;
}

const GlossaryTerm* Course::find_term(std::string_view name) const {
    std::string word = lower_case(trimmed(name));
    std::replace(word.begin(), word.end(), '\n', ' ');
    std::vector<std::string> forms{word};
    if (word.ends_with('s')) forms.push_back(word.substr(0, word.size() - 1));
    if (word.ends_with("es")) forms.push_back(word.substr(0, word.size() - 2));
    if (word.ends_with("ies")) forms.push_back(word.substr(0, word.size() - 3) + "y");
    if (const std::size_t space = word.rfind(' '); space != std::string::npos && parse_integer(word.substr(space)))
        forms.push_back(word.substr(0, space));
    for (const std::string& form : forms) {
        for (const GlossaryTerm& term : glossary) {
            if (lower_case(term.name) == form || std::find(term.also.begin(), term.also.end(), form) != term.also.end())
                return &term;
        }
    }
    return nullptr;
}

const Lesson& Course::lesson_named(std::string_view id) const {
    const std::string wanted = lower_case(trimmed(id));
    if (const Lesson* exact = find_lesson(wanted)) return *exact;
    std::vector<std::string> ids;
    for (const Lesson& lesson : lessons) {
        if (lesson.number &&
            (lesson.number == parse_integer(wanted) || lesson.id.substr(lesson.id.find('-') + 1) == wanted))
            return lesson;
        ids.push_back(lesson.id);
    }
    refuse_unknown_id(*this, "lesson", id, ids);
}

const Exercise& Course::exercise_named(std::string_view id) const {
    if (const Exercise* exact = find_exercise(lower_case(trimmed(id)))) return *exact;
    std::vector<std::string> ids;
    for (const Lesson& lesson : lessons) {
        for (const Exercise& exercise : lesson.exercises) ids.push_back(exercise.id);
    }
    refuse_unknown_id(*this, "exercise", id, ids);
}

std::vector<Path> course_files(const Path& path) {
    if (path.empty()) return {};
    if (is_folder(path)) {
        std::vector<Path> files = markdown_files_in(path);
        if (!files.empty() && exists(path / units_file)) files.push_back(path / units_file);
        return files;
    }
    std::vector<Path> files = markdown_files_in(path.has_parent_path() ? path.parent_path() : ".");
    std::erase_if(files, [](const Path& file) { return !is_glossary_name(file); });
    files.push_back(path);
    return files;
}

bool is_glossary_name(const Path& path) {
    return lower_case(path.filename().string()).starts_with("glossary");
}

bool is_course_path(const Path& path) {
    if (!is_folder(path)) return is_markdown_name(path);
    return !exists(path / "config.json") && !markdown_files_in(path).empty();
}

Course load_course(const Path& path) {
    const std::vector<Path> files = course_files(path);
    if (!path.empty()) {
        if (!exists(path)) throw InputError(fmt::format("{}: there is no such file or folder.", path.string()));
        if (files.empty()) throw InputError(fmt::format("{} holds no lessons: their names end in .md.", path.string()));
    }
    Course course{.files = files};
    for (const Asset& asset : bundled_lessons()) {
        if (asset.name != units_file && (path.empty() || is_glossary_name(asset.name)))
            add_course_file(course, "lessons/" + std::string(asset.name), [&] { return asset.bytes; });
    }
    if (path.empty())
        add_units(course, "lessons/" + std::string(units_file),
                  [] { return find_asset(bundled_lessons(), units_file); });
    for (const Path& file : files) {
        // The units come last, when the lessons that they name are known.
        const auto read = [&] { return read_text_file(file); };
        file.filename() == units_file ? add_units(course, file.string(), read)
                                      : add_course_file(course, file.string(), read);
    }

    sort_lessons(course);
    std::sort(course.glossary.begin(), course.glossary.end(),
              [](const GlossaryTerm& a, const GlossaryTerm& b) { return lower_case(a.name) < lower_case(b.name); });
    course.images = CourseImages(course);
    return course;
}

Course load_sound_course(const Path& path) {
    Course course = load_course(path);
    if (!course.problems.empty()) throw InputError(course.problems.front());
    if (course.lessons.empty()) throw InputError(path.string() + " holds terms, but no lesson.");
    return course;
}

}  // namespace blockscope
