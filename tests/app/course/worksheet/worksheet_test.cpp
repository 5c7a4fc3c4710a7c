#include <set>

#include "app/course/classroom/assignment/assignment.h"
#include "app/course/exercises/question.h"
#include "engine/text/markup.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using testing::run_blockscope;

namespace {

bool sheet_has(const std::string& html, std::string_view piece) {
    return html.find(piece) != std::string::npos;
}

Index times_on_sheet(const std::string& html, std::string_view piece) {
    Index count = 0;
    for (std::size_t at = html.find(piece); at != std::string::npos; at = html.find(piece, at + 1)) ++count;
    return count;
}

std::string printed_sheet(std::vector<std::string> words) {
    const ScratchFolder folder;
    words.insert(words.begin(), {"worksheet", "--out", (folder / "sheet.html").string()});
    const testing::Outcome outcome = run_blockscope(words);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    return folder.read("sheet.html");
}

/// Each stretch of the sheet from `opening` to the next `closing`.
std::vector<std::string> parts_of_sheet(const std::string& html, std::string_view opening, std::string_view closing) {
    std::vector<std::string> parts;
    for (std::size_t at = html.find(opening); at != std::string::npos; at = html.find(opening, at + 1))
        parts.push_back(html.substr(at, html.find(closing, at) - at));
    return parts;
}

std::string without_tags(std::string html) {
    for (std::size_t at = html.find('<'); at != std::string::npos; at = html.find('<', at))
        html.erase(at, html.find('>', at) + 1 - at);
    return html;
}

/// Whether the sheet has the first paragraph of this text, in whatever style.
bool sheet_says(const std::string& html, const RichText& text) {
    const std::string words = without_tags(html);
    return std::ranges::all_of(text.at(0).lines.at(0), [&](const TextRun& run) {
        return run.formula || sheet_has(words, escape_markup(run.text));
    });
}

constexpr std::string_view lesson_to_mark_up = R"md(# Κεφαλές </style><u>
## Шаг
```toml exercise
id = "markup"
kind = "choice"
question = "Is `<u>` <u>safe</u>? $softmax(x_1) < d^{2}$ and $où$, $\\frac1{\\sqrt2}$"
options = ["<u>yes", "no & never"]
answer = 1
solution = "<u>é"
```
## Cell
```toml exercise
id = "cell"
kind = "click"
scene = { model = "six" }
given = { h = "between(1, 3)", t = "between(2, 4)" }
question = "Click head {{h}}'s score of token {{t}} for key 1."
answer = 'place("attn.scores", t, 1, h)'
solution = "Row {{t}}."
```
)md";

}  // namespace

TEST_CASE("Every kind of exercise has a place to answer, and only the key has solutions", "[worksheet]") {
    const Course course = load_course();
    const std::string sheet = printed_sheet({"4", "--seed", "7"});
    const std::string key = printed_sheet({"4", "--seed", "7", "--key"});
    CHECK(sheet_has(key, "Answer: 0–1, 2–3, 4–5"));
    CHECK_FALSE(sheet_has(sheet, "0–1, 2–3, 4–5"));
    for (const std::string& html : {sheet, key}) {
        CHECK(sheet_has(html, "Seed 7"));
        for (const char* outside : {"<script", "<link", " src=", "url(", "href=\"http"})
            CHECK_FALSE(sheet_has(html, outside));
    }

    const std::vector<std::string> asked = parts_of_sheet(sheet, "<section>", "</section>");
    const std::vector<std::string> solved = parts_of_sheet(key, "<section>", "</section>");
    REQUIRE(asked.size() == course.lesson_named("4").exercises.size());
    REQUIRE(solved.size() == asked.size());
    LessonRunner runner;
    for (const Exercise& exercise : course.lesson_named("4").exercises) {
        INFO(exercise.id);
        const auto solution = std::find_if(solved.begin(), solved.end(), [&](const std::string& each) {
            return sheet_has(each, " · " + exercise.id);
        });
        REQUIRE(solution != solved.end());
        const std::string& section = asked[solution - solved.begin()];
        const Question question = pose_question(runner, exercise, 7);
        CHECK(sheet_says(section, question.text));
        CHECK_FALSE(sheet_says(section, question.say(exercise.solution)));
        CHECK(sheet_says(*solution, question.say(exercise.solution)));
        CHECK(times_on_sheet(section, R"(class="box"></span>)") == std::ssize(question.options));
        const char* place = exercise.kind == ExerciseKind::Click  ? "<svg"
                            : exercise.kind == ExerciseKind::Goal ? "Change it to"
                                                                  : R"(class="blank")";
        if (question.options.empty()) CHECK(sheet_has(section, place));
    }
}

TEST_CASE("A matrix to mark is the same whatever the answer", "[worksheet]") {
    const ScratchFolder folder;
    const std::string lesson = folder.write("markup.md", lesson_to_mark_up).string();
    std::set<std::string> blank;
    std::set<std::string> marked;
    for (const char* seed : {"1", "2", "3"}) {
        blank.insert(parts_of_sheet(printed_sheet({lesson, "--seed", seed}), "<figure>", "</figure>").at(0));
        marked.insert(parts_of_sheet(printed_sheet({lesson, "--seed", seed, "--key"}), "<figure>", "</figure>").at(0));
    }
    CHECK(blank.size() == 1);
    CHECK(marked.size() > 1);
}

TEST_CASE("Formulas are set, and an author's markup stays text", "[worksheet]") {
    const ScratchFolder folder;
    const std::string lesson = folder.write("markup.md", lesson_to_mark_up).string();
    for (const std::string& html : {printed_sheet({lesson}), printed_sheet({lesson, "--key"})}) {
        CHECK(sheet_has(html, "<mtext>softmax</mtext>"));
        CHECK(sheet_has(html, "<msub><mi>𝑥</mi><mn>1</mn></msub>"));
        CHECK(sheet_has(html, "&lt;</mo>"));
        CHECK(sheet_has(html, "<math><mtext>où</mtext></math>"));
        CHECK(sheet_has(html, "<mfrac><mn>1</mn><msqrt><mn>2</mn></msqrt></mfrac>"));
        CHECK_FALSE(sheet_has(html, "<u>"));
        CHECK(times_on_sheet(html, "</style>") == 1);
        CHECK(sheet_has(html, "Κεφαλές &lt;/style&gt;&lt;u&gt;"));
    }
}

TEST_CASE("The worksheet command takes ids, numbers and files, and a variant per seed", "[worksheet]") {
    const ScratchFolder folder;
    const std::string out = (folder / "sheet.html").string();
    const auto sheet = [](const std::vector<std::string>& words) {
        return parts_of_sheet(printed_sheet(words), "<section>", "</section>");
    };
    const std::vector<std::string> first = sheet({"4"});
    CHECK(sheet({"04-columns", "4", "--seed", "1"}) == first);
    CHECK(sheet({"4", "--seed", "2"}) != first);

    const std::string own = (folder / "01-own.md").string();
    REQUIRE(run_blockscope({"lessons", "new", own}).status == 0);
    CHECK(sheet({own}) == sheet({"1", "--course", folder.path.string()}));
    const std::string kept = folder.read("01-own.md");

    const testing::Outcome mistyped = run_blockscope({"worksheet", "04-colums", "--out", out});
    CHECK(mistyped.status == 2);
    CHECK(sheet_has(mistyped.errors, "Did you mean \"04-columns\""));
    CHECK(run_blockscope({"worksheet", "--out", out}).status == 2);
    CHECK(run_blockscope({"worksheet", own, "--out", own}).status == 2);
    CHECK(folder.read("01-own.md") == kept);
}

TEST_CASE("An assignment's sheet has its points, and the student's own questions", "[worksheet]") {
    const ScratchFolder folder;
    const auto file = folder.write("week.toml", R"(title = "Week 2"
[[exercise]]
id = "real-head-columns"
points = 3
[[explain]]
question = "Why do heads share out the columns?"
)");
    const testing::Outcome outcome = run_blockscope(
        {"worksheet", "--assignment", file.string(), "--student", "Zoë <b>", "--out", (folder / "z.html").string()});
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    const Course course = load_course();
    const Exercise& exercise = course.exercise_named("real-head-columns");
    LessonRunner runner;
    const Index seed = student_seed(read_assignment(file).id, "Zoë <b>", exercise);
    CHECK(sheet_says(folder.read("z.html"), pose_question(runner, exercise, seed).text));
    for (const std::string& piece : {"3 points · seed " + std::to_string(seed), std::string("Zoë &lt;b&gt;"),
                                     std::string("Why do heads share out the columns?")})
        CHECK(sheet_has(folder.read("z.html"), piece));
}

TEST_CASE("An exercise that is answered with a file is printed too", "[worksheet]") {
    CHECK(sheet_has(printed_sheet({"pytorch"}), "(the name of your file)"));
    CHECK(sheet_has(printed_sheet({"pytorch", "--key"}), "Answer: a file whose tensors match"));
}
