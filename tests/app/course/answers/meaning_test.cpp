#include "app/course/exercises/question.h"
#include "app/course/format/course.h"
#include "app/course/format/lesson_file.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/catch.h"

using namespace blockscope;

namespace {

/// A count below a million in English words, with `dash` after the tens and `joiner` after the hundreds.
std::string in_english(Index count, const std::string& dash, const std::string& joiner) {
    const std::vector<std::string_view> ones = split(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen",
        " ");
    const std::vector<std::string_view> tens = split("twenty thirty forty fifty sixty seventy eighty ninety", " ");
    const auto rest = [&](Index left, const std::string& before) {
        return left == 0 ? std::string() : before + in_english(left, dash, joiner);
    };
    if (count < 20) return std::string(ones[count]);
    if (count < 100) return std::string(tens[count / 10 - 2]) + rest(count % 10, dash);
    if (count < 1000) return std::string(ones[count / 100]) + " hundred" + rest(count % 100, " " + joiner);
    return in_english(count / 1000, dash, joiner) + " thousand" + rest(count % 1000, " ");
}

}  // namespace

TEST_CASE("Every word of an answer counts towards its verdict", "[answers][built-in]") {
    struct Case {
        std::string exercise, typed, verdict;
        Index seed = 1;
    };
    const std::vector<Case> cases{
        {"cache-rows-without", "twenty-one", "correct"},
        {"cache-rows-without", "21 rows", "correct"},
        {"cache-rows-without", "not 21", "unreadable"},
        {"cache-rows-without", "math.sqrt(441)", "correct"},
        {"all-reduce-bytes", "twenty-six", "wrong"},
        {"embedding-shape", "7\u04456", "correct"},
        {"embedding-shape", "6 columns, 7 rows", "correct"},
        {"embedding-shape", "(T=7, d_model=6)", "correct"},
        {"embedding-shape", "T x 7 x 6", "unreadable"},
        {"embedding-shape", "columns=7, rows=6", "wrong"},
        {"real-head-columns", "3072, 3199", "correct"},
        {"real-head-columns", "head 3: 3072-3199", "unreadable"},
        {"ouro-cache", "12 GiB", "correct"},
        {"ouro-cache", "12 GiB per token", "unreadable"},
        {"ouro-cache", "!=12", "unreadable"},
        {"ouro-cache", "more than 12 GiB", "unreadable"},
        {"click-ffn-source", "x'", "correct"},
        {"parallel-ffn-reads", "RMSNorm", "correct"},
        {"mix-by-hand", "0.65", "correct", 11},
    };
    const Course course = load_course();
    LessonRunner runner;
    for (const Case& tried : cases) {
        CAPTURE(tried.exercise, tried.typed);
        const Question question = pose_question(runner, course.exercise_named(tried.exercise), tried.seed);
        CHECK(name_of(judge_answer(question, tried.typed).verdict) == tried.verdict);
    }
}

TEST_CASE("A number may be named as the question names it, and as nothing else", "[answers][built-in]") {
    const auto [id, noun, other] = GENERATE(table<std::string, std::string, std::string>(
        {{"real-head-of-column", "head", "layer"}, {"unshard-one-column", "column", "row"}}));
    const Course course = load_course();
    LessonRunner runner;
    for (Index seed = 1; seed <= 5; ++seed) {
        const Question question = pose_question(runner, course.exercise_named(id), seed);
        const std::string solution = typed_solution(question);
        CAPTURE(id, seed, solution);
        CHECK(judge_answer(question, joined({noun, solution}, " ")).verdict == AnswerVerdict::Correct);
        CHECK(judge_answer(question, joined({other, solution}, " ")).verdict == AnswerVerdict::Unreadable);
    }
}

TEST_CASE("Counts in English words read back", "[answers]") {
    Random random(5);
    for (int trial = 0; trial < 400; ++trial) {
        const Index count = random.below(Index{1} << (1 + random.below(19)));
        const std::string typed = in_english(count, trial % 2 == 0 ? "-" : " ", trial % 3 == 0 ? "and " : "");
        CAPTURE(typed);
        const std::optional<TypedNumber> number = read_number(typed, {"tokens", true}).value;
        CHECK((number && matches(*number, count) && !matches(*number, count + 1)));
    }
}

TEST_CASE("A gated activation is named as its box in the dataflow is", "[answers]") {
    const auto [activation, label] =
        GENERATE(table<std::string, std::string>({{"swiglu", "SiLU × up"}, {"geglu", "GELU × up"}}));
    const Lesson lesson = parse_lesson(
        "# Gates\n\n## One\n\n```toml exercise\nid = 'gate'\nkind = 'click'\nquestion = 'Which op gates?'\n"
        "answer = 'op(\"ffn.gated\")'\nscene = { model = 'serial', layers = 1, activation = '" +
            activation + "' }\n```\n",
        "gates.md");
    LessonRunner runner;
    const Question question = pose_question(runner, lesson.exercises.front(), 1);
    CHECK(judge_answer(question, label).verdict == AnswerVerdict::Correct);
}
