#include <filesystem>

#include "app/course/answers/typed_text.h"
#include "app/course/expressions/expression.h"
#include "app/course/format/lesson_file.h"
#include "app/course/study/course_check.h"
#include "app/course/study/study.h"
#include "app/platform/files.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/frames.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;

namespace {

const std::filesystem::path sample_lesson = BLOCKSCOPE_TEST_DIR "/app/course/samples/lesson-version-1.md";

bool mentions_words(const std::string& text, const std::string& words) {
    return text.find(words) != std::string::npos;
}

/// The first problem that the check finds in a lesson whose one step, on line 2, is followed by `body`.
std::string first_lesson_problem(const std::string& body) {
    const ScratchFolder folder;
    write_file_atomically(folder / "a.md", "# Title\n## Step\n" + body + "\n");
    const CourseReport report = check_course(load_course(folder / "a.md"), {{"dataflow", "heads"}, 10});
    return report.problems.empty() ? "" : report.problems[0];
}

}  // namespace

TEST_CASE("The built-in course passes its check", "[course][built-in]") {
    const testing::Outcome checked = testing::run_blockscope({"lessons", "check"});
    INFO(checked.errors);
    CHECK(checked.status == 0);
}

TEST_CASE("The fixed exercises judge answers as people type them", "[course]") {
    const std::vector<std::array<std::string, 4>> rows{
        {"ouro-cache", "12", "correct", ""},
        {"ouro-cache", "12,884,901,888", "unreadable", "bytes"},
        {"ouro-flops", "32816234496", "unreadable", "FLOP"},
        {"ouro-cache", "12 GiB", "correct", ""},
        {"ouro-cache", "12gib", "correct", ""},
        {"ouro-cache", "12288 MiB", "correct", ""},
        {"ouro-cache", "12.9 GB", "correct", ""},
        {"ouro-cache", "12 GB", "wrong", "1,024"},
        {"ouro-cache", "3", "wrong", "one pass"},
        {"ouro-cache", "6", "wrong", "eys and values"},
        {"ouro-cache", "12 GFLOP", "unreadable", ""},
        {"ouro-cache", "lots", "unreadable", ""},
        {"ouro-flops", "32.8", "correct", ""},
        {"ouro-flops", "32,8", "correct", ""},
        {"ouro-flops", "3.28e10 FLOP", "correct", ""},
        {"ouro-flops", "32.816 GFLOPs", "correct", ""},
        {"ouro-flops", "32,816", "unreadable", ""},
        {"ouro-flops", "33.4", "wrong", "runs once"},
        {"ouro-flops", "−32.8", "wrong", ""},
        {"gptj-norms", "229376", "correct", ""},
        {"gptj-norms", "229,376", "correct", ""},
        {"gptj-norms", "229 376", "correct", ""},
        {"gptj-norms", "28*2*4096", "correct", ""},
        {"gptj-norms", "114688", "wrong", "bias"},
        {"six-columns", "0-1, 2-3, 4-5", "correct", ""},
        {"six-columns", "0 to 1; 2 to 3; 4 to 5", "correct", ""},
        {"six-columns", "[0,1] [2,3] [4,5]", "correct", ""},
        {"six-columns", "0:2, 2:4, 4:6", "correct", ""},
        {"six-columns", "1-2, 3-4, 5-6", "wrong", "from 0"},
        {"six-columns", "0-2, 2-4, 4-6", "wrong", "one owner"},
        {"six-columns", "0-2, 3-5", "wrong", "three heads"},
        {"eight-columns", "0–1, 2–3, 4–5, 6–7", "correct", ""},
    };
    const Course course = load_course();
    LessonRunner runner;
    for (const auto& row : rows) {
        const Judgement judged = judge_answer(pose_question(runner, course.exercise_named(row[0])), row[1]);
        INFO(row[0] + ": " + row[1] + ": " + plain_text(judged.feedback));
        CHECK(name_of(judged.verdict) == row[2]);
        CHECK(mentions_words(plain_text(judged.feedback), row[3]));
    }
}

TEST_CASE("Expressions give what a hand calculation gives", "[course]") {
    LessonRunner runner;
    const Backdrop backdrop{.scenes = {{{"model", {"six"}}}}, .givens = {{"r", {"4"}}}};
    const LessonScope scope(runner, backdrop, 1, "");
    const std::vector<std::pair<std::string, std::string>> rows{
        {"{{head_columns | range}}", "0–1, 2–3, 4–5"},
        {"{{shape('attn.scores') | shape}}", "3 × 4 × 4"},
        {"{{with('model=ouro-2.6b, loops={r}', cache_bytes(8192)) | bytes}}", "12 GiB"},
        {"{{with('model=ouro-2.6b', decode_flops(8192))}}", "32,816,234,496"},
        {"{{block == 'serial' and not(gated) ? 'yes' : 'no'}}", "yes"},
        {"{{with('model=xor-serial, prompt=1 1 =', tokens)}}", "3"},
        {"{{with('mute=layer1.ffn', with('mute=, loops=2', muted('layer1.ffn')))}}", "0"},
        {"{{ids | token}}", "the cat sat on"},
        {"{{sum(row('attn.pattern', 3, 2)) | 3}} {{cell('attn.pattern', 2, 3, 1)}}", "1.000 0"},
        {"{{diff('ffn.out', 'mute=layer1.attn') > 0}}", "1"},
        {"{{with('block=parallel', diff('ffn.out', 'mute=layer1.attn'))}}", "0"},
        {"{{matmuls}} {{with('devices=1, projection=fused', matmuls)}}", "6 4"},
        {"{{near(push('embed') + push('attn') + push('ffn'), cell('logits', 4, logit))}}", "1"},
        {"{{near(centred_push('embed', 3) + centred_push('attn', 3) + centred_push('ffn', 3), "
         "cell('logits', 4, 3) - mean(row('logits', 4)))}}",
         "1"},
        {"$x_{{{r}}}$ {{softmax(0, ln(3))}}", "$x_{4}$ (0.25, 0.75)"},
    };
    for (const auto& row : rows) CHECK(scope.markdown({row.first}) == row.second);
}

TEST_CASE("The check names the line and the likely fix", "[course]") {
    const std::string step = "```toml step\n";
    const std::string exercise = "```toml exercise\nid = 'e'\nquestion = 'Q'\n";
    const std::vector<std::array<std::string, 3>> rows{
        {"Text.\n\n{{widht}}", "line 5:", "Did you mean \"width\"?"},
        {"A [[residual streem]].", "line 3:", "Did you mean \"residual stream\"?"},
        {"{{cell('attn.scors', 1, 1)}}", "line 3:", "Did you mean \"attn.scores\"?"},
        {"{{cell('attn.q', 99, 0)}}", "line 3:", "no token 99"},
        {"{{shape(“attn.q”)}}", "line 3:", "curly quotes"},
        {"{{shape(\"attn.q”)}}", "line 3:", "curly"},
        {"{{2 ± 1}}", "line 3:", "\"±\" has no meaning"},
        {step + "task = “T”\n```", "line 4:", "curly quotes"},
        {step + "check = 'block == „serial“'\n```", "line 4:", "curly quotes"},
        {"{{pick(1, 2)}}", "line 3:", "[given]"},
        {step + "panles = []\n```", "line 4:", "Did you mean \"panels\"?"},
        {step + "panels = ['haeds']\n```", "line 4:", "Did you mean \"heads\"?"},
        {step + "check = 'heads = 4'\n```", "line 4:", "=="},
        {step + "check = 'heads == 5'\n```", "line 4:", "claim is false"},
        {step + "given = { a = 'b', b = 'a' }\ncheck = 'a'\n```", "line 4:", "rests on itself"},
        {step + "wait = 'heads == 4'\ntask = 'T'\ndo = { heads = 2 }\n```", "line 4:", "over before"},
        {step + "wait = 'heads == 8'\ntask = 'T'\ndo = { heads = 2 }\n```", "line 4:", "not over after"},
        {step, "line 3:", "never closed"},
        {exercise + "kind = 'number'\nanswer = 4\n[[mistake]]\nanswer = 'heads'\nfeedback = 'F'\n```",
         "line 9:", "never gets"},
        {exercise + "kind = 'number'\nanswer = 'n'\ngiven = { n = 'between(1, 9)' }\n```",
         "line 5:", "State its givens"},
        {exercise + "kind = 'goal'\ngoal = 'heads > 1'\nallow = 'heads'\nanswer = 'heads=2'\n```",
         "line 4:", "starts solved"},
        {exercise + "kind = 'goal'\ngoal = 'heads > 4'\nallow = 'heads'\nanswer = 'heads=2'\n```",
         "line 4:", "judged wrong"},
        {exercise + "kind = 'cell'\nanswer = 1\nworking = 2\n```", "line 8:", "working gives 2"},
    };
    for (const auto& row : rows) {
        const std::string problem = first_lesson_problem(row[0]);
        INFO(row[0] + "\n" + problem);
        CHECK((mentions_words(problem, row[1]) && mentions_words(problem, row[2])));
    }
}

TEST_CASE("Each kind of exercise has a typed answer", "[course]") {
    const Course course = load_course(sample_lesson);
    REQUIRE(course.problems == std::vector<std::string>{});
    LessonRunner runner;
    const std::vector<std::array<std::string, 3>> rows{
        {"choice", "no", "yes"},
        {"number", "2 * 3", "3"},
        {"shape", "4 x 6", "6 x 4"},
        {"columns", "0-1, 2-3, 4-5", "0-2, 3-5"},
        // Q and K do not need each other, so either may come first.
        {"order", "norm, keys, queries, scores", "queries, norm, keys, scores"},
        {"click", "head 2, token 3, key 1", "head 2, token 3, key 2"},
        // (1.004, 1.004) · (300, 300) is 602.4, and 600 from the printed digits.
        {"cell", "600", "604"},
        {"cell", "602.4", "598"},
        {"goal", "heads=2", "heads=6"},
        {"fault", "block=serial", "A"},
    };
    for (const auto& row : rows) {
        INFO(row[0]);
        const Question question = pose_question(runner, course.exercise_named(row[0]));
        CHECK(name_of(judge_answer(question, row[1]).verdict) == "correct");
        CHECK(name_of(judge_answer(question, row[2]).verdict) == "wrong");
        CHECK(name_of(judge_answer(question, "?!").verdict) == "unreadable");
    }
}

TEST_CASE("Progress outlives a restart and an edit to the lesson", "[course]") {
    const ScratchFolder folder;
    const std::string asked =
        "## Ask {#ask}\n```toml exercise\nid = 'n'\nkind = 'number'\nquestion = '{{n}}'\nanswer = 'n'\n"
        "given = { n = 'between(1, 1000)' }\n```\n";
    write_file_atomically(folder / "a.md", "# A\n" + asked);
    std::string question;
    {
        Study study(folder / "a.md", folder / "data");
        study.enter(study.course().lessons[0], 0);
        const std::string first = plain_text(study.question()->text);
        study.another();
        question = plain_text(study.question()->text);
        CHECK(question != first);
        for (const std::string& typed : {std::string("lots"), first, question}) study.answer(typed);
        CHECK(study.progress().attempts.size() == 2);
    }
    write_file_atomically(folder / "a.md", "# A\n## New\nText.\n" + asked);
    Study study(folder / "a.md", folder / "data");
    study.enter(study.course().lessons[0], 1);
    CHECK(plain_text(study.question()->text) == question);
    CHECK(study.solved());
    CHECK(study.steps_done(study.course().lessons[0]) == 1);
    CHECK(study.progress().lessons_done.contains("a"));
}

TEST_CASE("A lesson reads the same however an editor saves it", "[course]") {
    const std::string lesson =
        "# Têtes\n## One step {#one}\n```toml step\nwait = 'heads == 2'\ntask = 'Go on'\ndo = { heads = 2 }\n```\n"
        "- It has {{2 * heads - 1}} “parts”\n\n---\n\nHeld back\n";
    const auto changed = [&](std::string_view old, std::string_view text) { return with_replaced(lesson, old, text); };
    const std::string windows = changed("\n", "\r\n");
    const std::string saved =
        GENERATE_REF(as<std::string>{}, lesson, "\uFEFF" + windows, changed(" ", "\u00a0"), changed(" ", "\u202f"),
                     changed("\n", "\n\u200b"), changed("## ", " ##\t"), changed("```", "~~~"), changed("---", "—"),
                     changed("---", "------"), changed("* heads -", "× heads –"));
    INFO(saved);
    const ScratchFolder folder;
    make_folder(folder / "Élèves été");
    write_file_atomically(folder / "Élèves été" / "01-LEÇON.MD", saved);
    Study study(folder / "Élèves été", folder / "data");
    REQUIRE(study.course().problems == std::vector<std::string>{});
    study.enter(study.course().lesson_named("1"), 0);
    CHECK(study.lesson()->title == "Têtes");
    CHECK(study.step()->id == "one");
    CHECK(study.step()->title == "One step");
    CHECK(plain_text(study.open()->text) == "• It has 7 “parts”");
    CHECK(plain_text(study.open()->task) == "Go on");
    CHECK(plain_text(study.open()->after) == "Held back");
}

TEST_CASE("Slow work in the background gives the same numbers, and leaves the open step alone meanwhile", "[course]") {
    const ScratchFolder folder;
    // Four large runs in one expression are more than the runner keeps.
    write_file_atomically(folder / "a.md", R"md(# A
## Quick
Text.
## Slow
```toml exercise
id = "slow"
kind = "number"
scene = { model = "xor-parallel" }
given = { big = '"model=random, layers=1, width=512, ffn_width=2048, prompt=a"' }
question = '{{accuracy}} {{with(big, diff("embed", "seed=2") + diff("embed", "seed=3") + diff("embed", "seed=4"))}}'
answer = 'with("model=xor-serial", accuracy)'
```
)md");
    Study in_place(folder / "a.md", "");
    in_place.enter(in_place.course().lessons[0], 1);

    Session window(Scene{}, {}, GENERATE(Threads::On, Threads::Off));
    const auto runner = std::make_shared<LessonRunner>();
    LessonRunner::Gathered gathered;
    const auto waits_for = [&](const std::function<void()>& evaluate) {
        return frames_until(window.scheduler(), [&] { return runner->attempt(window, gathered, evaluate); });
    };
    Study study(folder / "a.md", "", runner);
    const Lesson& lesson = study.course().lessons[0];
    CHECK(waits_for([&] { study.enter(lesson, 0); }) == 0);
    CHECK_FALSE(runner->attempt(window, gathered, [&] { study.enter(lesson, 1); }));
    CHECK(study.step()->id == "quick");
    waits_for([&] { study.enter(lesson, 1); });
    CHECK(plain_text(study.question()->text) == plain_text(in_place.question()->text));
    CHECK(waits_for([&] { study.answer("1"); }) == 0);
    CHECK(study.solved());

    write_file_atomically(folder / "config.json", "{");
    const Scene broken(Changes{{"model", (folder / "config.json").string()}});
    CHECK_THROWS_AS(waits_for([&] { runner->run(broken); }), InputError);
}

TEST_CASE("Accuracy is that of the model as the scene changes it", "[course]") {
    LessonRunner runner;
    const Scene sound(Changes{{"model", "xor-serial"}});
    CHECK(runner.accuracy(sound) == 1);
    // With no input to attention the model cannot see the bits.
    CHECK(runner.accuracy(sound.with({{"gains", "layer1.attn.norm=0"}})) < 0.6);
}

TEST_CASE("A list with one column for each head is one range for each", "[course]") {
    const Lesson lesson = parse_lesson(
        "# A\n## B\n```toml exercise\nid = 'c'\nkind = 'columns'\nquestion = 'Q'\nanswer = 'ranges(3, 1)'\n```\n",
        "a.md");
    LessonRunner runner;
    CHECK(name_of(judge_answer(pose_question(runner, lesson.exercises[0]), "0, 1, 2").verdict) == "correct");
}

TEST_CASE("What goes on a worksheet speaks of no pointer, button or panel", "[course]") {
    for (const Lesson& lesson : load_course().lessons) {
        std::vector<Passage> printed;
        for (const LessonStep& step : lesson.steps) {
            if (step.exercise) printed.push_back(step.text);
        }
        for (const Exercise& exercise : lesson.exercises)
            printed.insert(printed.end(), {exercise.question, exercise.solution});
        for (const Passage& passage : printed) {
            INFO(passage.file + ": " + passage.text);
            for (const char* word : {"click", "press ", "button", "panel", "show me", "picture"})
                CHECK_FALSE(mentions_words(lower_case(passage.text), word));
        }
    }
}

TEST_CASE("Practice keeps to the lessons that have been begun, or else to the first", "[course]") {
    Study study("", "");
    const auto lessons_practised = [&] {
        std::set<std::string> ids;
        for (int turn = 0; turn < 12; ++turn) {
            study.practise();
            ids.insert(study.question()->exercise->lesson);
        }
        return ids;
    };
    CHECK(lessons_practised() == std::set<std::string>{"next-word"});
    for (const char* lesson : {"tour", "1", "4"}) {
        const Lesson& begun = study.course().lesson_named(lesson);
        study.store().finish_step({begun.id, begun.steps.front().id});
    }
    CHECK(lessons_practised() == std::set<std::string>{"01-block", "04-columns"});
}

TEST_CASE("The hint on how to answer reads well with any unit", "[course]") {
    const auto [unit, hint] = GENERATE(table<std::string, std::string>({
        {"rows", "Answer in rows, exactly."},
        {"million", "Answer in millions, exactly."},
        {"billion parameters", "Answer in billions of parameters, exactly."},
        {"times", "Give a number, exactly."},
    }));
    const Lesson lesson =
        parse_lesson("# A\n## B\n```toml exercise\nid = 'n'\nkind = 'number'\nquestion = 'Q'\nanswer = 2\nunit = '" +
                         unit + "'\n```\n",
                     "a.md");
    LessonRunner runner;
    CHECK(pose_question(runner, lesson.exercises[0]).how_to_answer() == hint);
}

TEST_CASE("Each built-in extra exercise has a title of its own", "[course]") {
    const Course course = load_course();
    for (const Lesson& lesson : course.lessons) {
        for (const Exercise& exercise : lesson.exercises) {
            INFO(exercise.id);
            CHECK(exercise.title.empty() != exercise.extra);
        }
    }
    CHECK(exercise_title(course.lesson_named("2"), course.exercise_named("click-score")) ==
          "More practice: Find a score");
}
