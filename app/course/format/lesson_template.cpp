#include "app/course/format/lesson_template.h"

#include <fmt/core.h>

#include "app/course/format/course.h"
#include "app/platform/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr std::string_view template_before_id = R"md(# My lesson

```toml lesson
version = 1
minutes = 5
panels = ["heads"]  # what stands beside the text
scene = { model = "six", heads_view = "weights" }  # any setting that --set takes
```

One sentence about the lesson, for the course map.

## Look {#look}

Each heading like the one above starts a step. The engine fills in the numbers: this model has {{width}} columns and
{{heads}} [[heads]], so each head owns {{head_width}} columns of $W_Q$.

## Try it {#try}

```toml step
controls = ["heads"]
task = "Press **Heads −** in the top bar."
wait = "heads == 2"  # the step waits for this
do = { heads = 2 }  # what "Do it for me" does
```

What happens to the columns when there are fewer heads?

---

Each head now owns {{with("heads=2", head_width)}} columns.

## Your turn {#turn}

```toml exercise
id = ")md";

constexpr std::string_view template_after_id = R"md("
kind = "number"
unit = "columns"
given = { n = "pick(2, 3, 4)", w = "between(2, 5)" }  # drawn anew for each seed
scene = { heads = "{{n}}", width = "{{n * w}}" }
panels = ["output"]  # the heads panel would give the answer away
show_panels = ["heads"]
question = "A model has {{width}} columns and {{heads}} heads. How many columns does each head own?"
answer = "head_width"
hints = ["Every head gets the same share."]
solution = "{{width}} ÷ {{heads}} = {{head_width}}."

[[mistake]]
answer = "width"
feedback = "That is all the columns. The heads share them out."
```
)md";

Path next_lesson_file(const Path& folder) {
    Index last = 0;
    for (const Path& file : course_files(folder)) {
        const std::string name = file.filename().string();
        constexpr std::size_t max_digits = 6;
        const std::size_t digits = std::min(name.find_first_not_of("0123456789"), max_digits);
        last = std::max(last, parse_integer(name.substr(0, digits)).value_or(0));
    }
    return folder / fmt::format("{:02}-my-lesson.md", last + 1);
}

/// Looks in the files' text, since a lesson that is being written may not parse.
std::string unused_exercise_id(const Path& folder) {
    std::string written;
    for (const Path& file : course_files(folder)) {
        try {
            written += read_text_file(file);
        } catch (const InputError&) {
            continue;
        }
    }
    for (Index number = 1;; ++number) {
        std::string id = fmt::format("my-exercise-{}", number);
        if (written.find(id) == std::string::npos) return id;
    }
}

}  // namespace

Path write_lesson_template(const Path& path) {
    const bool names_file = lower_case(path.extension().string()) == ".md";
    Path folder = names_file ? path.parent_path() : path;
    if (folder.empty()) folder = ".";
    if (names_file && (is_glossary_name(path) || lower_case(path.filename().string()) == "readme.md"))
        throw InputError(
            fmt::format("{}: a file of this name is not read as a lesson. Choose another.", path.string()));
    make_folder(folder);
    Path file = names_file ? path : next_lesson_file(folder);
    if (is_present(file))
        throw InputError(fmt::format("{} is there already, and is left as it is. Choose another name.", file.string()));
    write_file_atomically(file,
                          fmt::format("{}{}{}", template_before_id, unused_exercise_id(folder), template_after_id));
    return file;
}

}  // namespace blockscope
