#include <set>

#include "engine/base/text.h"
#include "engine/train/batch.h"
#include "engine/train/tasks/english/lexicon.h"
#include "support/catch.h"
#include "support/fixtures.h"

using namespace blockscope;

namespace {

/// The names, creatures, things and colours of the sentences that lead up to the story's own skill.
std::set<std::string> combination_of(const Task& task, const Example& example, Index skill) {
    const auto asked = std::ranges::find(example.skills, skill) - example.skills.begin();
    const std::string text = task.vocabulary.decode(std::span(example.ids).first(asked + 1));
    const std::string& name = task.skills[skill].name;
    std::string_view part = text;
    if (name == "repeat") part = part.substr(0, part.find('.'));
    if (name == "agreement") part = part.substr(part.rfind('.') + 1);
    std::set<std::string> words;
    for (const std::string_view word : split(part, " ")) {
        const bool counts = english::is_one_of(word, english::first_names) ||
                            english::is_one_of(word, english::creatures) || english::is_one_of(word, english::things) ||
                            english::is_one_of(word, english::colours);
        if (counts) words.emplace(word);
    }
    return words;
}

}  // namespace

TEST_CASE("English knows the right word after a skill's sentence, and after no other") {
    const auto [text, right] = GENERATE(table<std::string, std::string>(
        {{"the cats near the red dog", "are"},
         {"Tom went to the park . the white duck behind the foxes", "is"},
         {"the cats near the red", ""},
         {"one day Wei took the cup to the shop because", "he"},
         {"Nina took the blue cup to the shop because", "she"},
         {"Mary and John went to the park . Mary gave an apple to", "John"},
         {"Mary and John went to the park . Tom gave a ball to", ""},
         {"Mary and Mary went to the park . Mary gave a ball to", ""},
         {"John gave a ball to", ""},
         {"Tom has a red hat and a green key . Mei took the red", "hat"},
         {"Tom has a red hat and a green key . Mei took the red hat and the green", "key"},
         {"Tom has a red hat and a red key . Mei took the red", ""},
         {"Tom has a red hat . Mei took the blue", ""},
         {"Mei took the blue", ""},
         {".", ""}}));
    const TaskPtr task = task_named("english");
    const std::optional<Index> answer = task->right_answer(task->vocabulary.encode(text));
    CAPTURE(text);
    CHECK((answer ? task->vocabulary.label(*answer) : "") == right);
}

TEST_CASE("Stories say the right word wherever one is known, use every word, and end") {
    const TaskPtr task = task_named("english");
    Random random(3);
    std::set<Index> used;
    for (Index number = 0; number < 1200; ++number) {
        const Example story = task->example(random, number, Split::Training);
        INFO(task->vocabulary.decode(story.ids));
        REQUIRE(std::ssize(story.ids) <= task->tokens);
        REQUIRE(task->vocabulary.label(story.targets.back()) == "end");
        REQUIRE(std::ranges::count(story.skills, number % 4) > 0);
        for (std::size_t at = 0; at < story.ids.size(); ++at) {
            used.insert(story.targets[at]);
            if (story.skills[at] != no_skill)
                REQUIRE(task->right_answer(std::span(story.ids).first(at + 1)) == story.targets[at]);
        }
        used.insert(story.ids.front());
    }
    CHECK(std::ssize(used) == task->spec.vocabulary);
}

TEST_CASE("No test story has a combination of words that a training story has") {
    const TaskPtr task = task_named("english");
    Random random(4);
    std::set<std::set<std::string>> trained;
    for (Index number = 0; number < 8000; ++number)
        trained.insert(combination_of(*task, task->example(random, number, Split::Training), number % 4));
    std::array<int, 2> seen{};
    for (Index number = 0; number < 400; ++number) {
        for (const Split split : {Split::Training, Split::Test})
            seen.at(static_cast<int>(split)) +=
                trained.contains(combination_of(*task, task->example(random, number, split), number % 4)) ? 1 : 0;
    }
    // Fresh training stories do repeat them, so this could tell.
    CHECK(seen[0] > 100);
    CHECK(seen[1] == 0);
}

TEST_CASE("Only the targets that test a skill count for its score") {
    const std::vector<Example> examples{{{0, 0, 0}, {1, 0, 1}, 1, {no_skill, 1, 1}}, {{0}, {1}, 1, {0}}};
    // The model says token 1 everywhere.
    const std::vector<float> logits{0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1};
    Score score;
    score.add(Batch(examples, 3), logits, Scoring::Skills);
    CHECK(score.accuracy() == Approx(2.0 / 3));
    CHECK(score.skills.at(0).share() == 1);
    CHECK(score.skills.at(1).share() == 0.5);
}

TEST_CASE("An unknown English word is not read as two known ones, and gets the nearest") {
    const Vocabulary words = task_named("english")->vocabulary;
    CHECK(words.decode(words.encode("mary went to the park.John")) == "Mary went to the park . John");
    CHECK_THAT(refusal_of([&] { words.encode("the heat"); }),
               Catch::Contains("\"heat\"") && Catch::Contains("nearest are: hat"));
    CHECK_THAT(refusal_of([&] { words.encode("the gardne."); }),
               Catch::Contains("\"gardne\",") && Catch::Contains("nearest are: garden"));
}
