// Built for node. "print_lesson ID SEEDS" prints what "lessons show ID --answers" does, for each seed from 1 to SEEDS.
#include <fmt/core.h>

#include "app/course/format/course.h"
#include "app/course/study/lesson_text.h"
#include "engine/base/text.h"

int main(int count, char** words) {
    using namespace blockscope;
    if (count != 3) return 2;
    const Course course = load_course();
    for (Index seed = 1; seed <= parse_integer(words[2]).value(); ++seed)
        fmt::print("{}", lesson_as_text(course.lesson_named(words[1]), seed, true));
    return 0;
}
