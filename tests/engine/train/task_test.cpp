#include "engine/train/task.h"

#include "app/platform/files.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"

using namespace blockscope;

namespace {

std::string right_answer_to(std::string_view task_name, std::string_view prompt) {
    const TaskPtr task = task_named(task_name);
    const std::optional<Index> answer = task->right_answer(task->vocabulary.encode(prompt));
    return answer ? task->vocabulary.label(*answer) : "none";
}

std::string repeated_text(std::string_view piece, int times) {
    std::string text;
    for (int i = 0; i < times; ++i) text += piece;
    return text;
}

TaskPtr text_task_in(const Path& path) {
    return text_task(read_text_file(path), path.filename().string());
}

}  // namespace

TEST_CASE("Tasks know their right answers") {
    // BAC swaps the left two places, and ACB the right two, whichever cups stand there.
    CHECK(right_answer_to("cups", "BAC") == "BAC");
    CHECK(right_answer_to("cups", "BAC ACB") == "BCA");
    CHECK(right_answer_to("cups", "ACB BAC") == "CAB");
    CHECK(right_answer_to("cups", "BCA BCA BCA") == "ABC");
    CHECK(right_answer_to("cups", "") == "none");
    CHECK(cup_arrangements(std::vector<Index>{2, 1, 9, 0}) == std::vector<std::string>{"BAC", "BCA"});
    CHECK(right_answer_to("xor", "1 0 =") == "1");
    CHECK(right_answer_to("xor", "1 1 =") == "0");
    CHECK(right_answer_to("xor", "1 1") == "none");
    CHECK(right_answer_to("xor", "= 1 =") == "none");
    CHECK(right_answer_to("reverse", "1 2 3") == "none");
    CHECK(right_answer_to("reverse", "1 2 3 >") == "3");
    CHECK(right_answer_to("reverse", "1 2 3 > 3 2") == "1");
    CHECK(right_answer_to("reverse", "1 2 3 > 3 2 1") == "none");
    CHECK(right_answer_to("reverse", ">") == "none");
}

TEST_CASE("Decoding a task's right answers stops when the answer is complete") {
    const auto [name, expected] = GENERATE(table<std::string, std::string>(
        {{"xor", "1 0 = 1"}, {"reverse", "3 1 4 5 9 > 9 5 4 1 3"}, {"cups", "CAB CBA BAC BCA BAC CBA ABC ABC ABC"}}));
    const TaskPtr task = task_named(name);
    std::vector<Index> ids = task->vocabulary.encode(task->prompts.front());
    while (!task->is_complete(ids)) ids.push_back(task->right_answer(ids).value());
    CHECK(task->vocabulary.decode(ids) == expected);
}

TEST_CASE("Every task's prompts and examples fit its model") {
    const TaskPtr task = task_named(GENERATE(from_range(task_names())));
    for (const std::string& prompt : task->prompts) CHECK_FALSE(task->is_complete(task->vocabulary.encode(prompt)));
    Random random(1);
    for (Index number = 0; number < 50; ++number) {
        const Example example = task->example(random, number, number % 2 == 0 ? Split::Training : Split::Test);
        REQUIRE(example.ids.size() == example.targets.size());
        CHECK(std::ssize(example.ids) <= task->tokens);
        CHECK(Range{1, std::ssize(example.ids)}.contains(example.prompt));
        CHECK(std::ranges::max(example.ids) < task->spec.vocabulary);
        CHECK(example.targets.back() != no_target);
    }
    CHECK_THAT(refusal_of([] { task_named("cup"); }), Catch::Contains("Did you mean \"cups\""));
}

TEST_CASE("Training never sees the end of a text, and testing sees nothing else") {
    const TaskPtr task = text_task(repeated_text("a", 450) + repeated_text("b", 50), "sample");
    Random random(1);
    for (Index number = 0; number < 500; ++number) {
        REQUIRE(task->example(random, number, Split::Training).targets.back() == 0);
        REQUIRE(task->example(random, number, Split::Test).ids.front() == 1);
    }
    CHECK_FALSE(task_of({.vocabulary = task->vocabulary, .training = TrainingRecord{"text"}}));
}

TEST_CASE("A text saved by another editor gives the same task") {
    const ScratchFolder folder;
    const TaskPtr clean = text_task_in(folder.write("a.txt", repeated_text("un café\n", 60)));
    const std::string saved =
        GENERATE("\xEF\xBB\xBF" + repeated_text("un café\r\n", 60), repeated_text("un\u00a0cafe\u0301\n", 60));
    const TaskPtr other = text_task_in(folder.write("B.TXT", saved));
    CHECK(other->vocabulary == clean->vocabulary);
    CHECK(other->prompts == clean->prompts);
    CHECK(clean->prompts.front() == "un café");
}

TEST_CASE("An empty, short, binary or huge text gets a clear message") {
    const ScratchFolder folder;
    const auto [bytes, cause] =
        GENERATE(table<std::string, std::string>({{"", "empty"},
                                                  {" \n\n", "empty"},
                                                  {"too short", "at least 400"},
                                                  {repeated_text({"\x7f\x01\0\0\x02", 5}, 200), "plain text"},
                                                  {repeated_text("ab\x02", 200), "plain text"},
                                                  {std::string(5 << 20, 'a'), "4 MiB"}}));
    const std::filesystem::path path = folder.write("notes.txt", bytes);
    CHECK_THAT(refusal_of([&] { text_task_in(path); }), Catch::Contains("notes.txt") && Catch::Contains(cause));
}
