#include <map>

#include "engine/train/tasks/english/stories.h"
#include "engine/train/tasks/tasks.h"

namespace blockscope {
namespace {

class SmallEnglish final : public Task {
public:
    SmallEnglish() {
        name = "english";
        predicts_text = true;
        title = "Small English";
        vocabulary = {Tokenization::Words, {words_.begin(), words_.end()}};
        description = "A toy language of " + std::to_string(words_.size()) +
                      " words, made by a program. The model guesses the next word of little stories.";
        for (const english::Word word : words_) ids_.emplace(word, std::ssize(ids_));
        skills = {{"other name", "Who gets it?"},
                  {"agreement", "is or are?"},
                  {"pronoun", "he or she?"},
                  {"repeat", "Which thing?"}};
        prompts = {"Mary and John went to the park . John gave a ball to", "the cats near the red dog",
                   "Mary took the blue cup to the shop because",
                   "Tom has a red hat and a green key . Mei took the green"};
        tokens = 48;
        scoring = Scoring::Skills;
        accuracy_note = "on the four skills, with combinations of words that training never had";
        spec = {.layers = 3,
                .vocabulary = std::ssize(words_),
                .width = 48,
                .head_width = 12,
                .ffn_width = 96,
                .rotary_base = 100};
        recipe = {.steps = 4000, .batch = 32, .peak_rate = 5e-3, .weight_decay = 0.4, .embedding_start = 0.2};
    }

    Example example(Random& random, Index number, Split split) const override {
        const auto skill = static_cast<english::Skill>(number % english::skill_count);
        const english::Words story = english::story(random, skill, split, tokens + 1);
        Example example;
        std::size_t asked_within = 0;
        for (std::size_t length = 1; length < story.size(); ++length) {
            const std::optional<english::Question> question = english::question_after(std::span(story).first(length));
            example.ids.push_back(ids_.at(story[length - 1]));
            example.targets.push_back(ids_.at(story[length]));
            example.skills.push_back(question ? static_cast<Index>(question->skill) : no_skill);
            if (question && question->skill == skill) asked_within = length;
        }
        // What follows a test story's last question cannot change its answers.
        for (std::vector<Index>* each : {&example.ids, &example.targets, &example.skills}) {
            if (split == Split::Test) each->resize(asked_within);
        }
        example.prompt = std::ssize(example.ids) - 3;
        return example;
    }

    std::optional<Index> right_answer(std::span<const Index> ids) const override {
        english::Words text;
        for (const Index id : ids) text.push_back(word(id));
        const std::optional<english::Question> question = english::question_after(text);
        return question ? std::optional(ids_.at(question->answer)) : std::nullopt;
    }

    bool is_complete(std::span<const Index> ids) const override {
        return std::ssize(ids) > tokens || (!ids.empty() && word(ids.back()) == "end");
    }

    std::vector<Index> tokens_like(Index id) const override {
        std::vector<Index> alike;
        for (const english::Word other : english::kind_of(word(id))) alike.push_back(ids_.at(other));
        return alike;
    }

private:
    english::Word word(Index id) const { return Range{0, std::ssize(words_)}.contains(id) ? words_[id] : ""; }

    english::Words words_ = english::all_words();
    std::map<english::Word, Index> ids_;
};

}  // namespace

TaskPtr tasks::small_english() {
    return std::make_shared<SmallEnglish>();
}

}  // namespace blockscope
