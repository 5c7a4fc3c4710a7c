#include <array>

#include "engine/train/tasks/tasks.h"

namespace blockscope::tasks {
namespace {

/// A language model that is small enough to work out by hand.
class Pronoun final : public Task {
public:
    Pronoun() {
        name = "pronoun";
        title = "She or he";
        description = "A language of ten words. After a name, a verb and \"because\", the model says she or he.";
        vocabulary = {Tokenization::Words,
                      {"Mary", "Anna", "John", "Tom", "ran", "sang", "then", "because", "she", "he"}};
        prompts = {"Mary ran because", "John ran because", "then Anna sang because", "then Tom ran because"};
        tokens = 4;
        scoring = Scoring::LastToken;
        predicts_text = true;
        accuracy_note = "on the word after \"because\"";
        spec = small_spec(*this);
        spec.width = 4;
        spec.heads = spec.kv_heads = 1;
        spec.head_width = 2;
        spec.ffn_width = 8;
        spec.activation = Activation::Relu;
        // It stops early, while its probabilities and attention weights still have digits to work with.
        recipe = {.steps = 200, .batch = 32, .peak_rate = 0.02, .attention_start = 0.3};
    }

    Example example(Random& random, Index /*number*/, Split /*split*/) const override {
        // The name stands first or second, so that a head cannot find it by its place.
        const bool opens_with_then = random.below(2) == 1;
        const Index name_id = names.first + random.below(names.size);
        const Index verb = verbs.first + random.below(verbs.size);
        const std::array story{then, name_id, verb, because, women.contains(name_id) ? she : he};
        const std::span<const Index> told = std::span(story).subspan(opens_with_then ? 0 : 1);
        std::vector<Index> ids(told.begin(), told.end() - 1);
        std::vector<Index> targets(told.begin() + 1, told.end());
        const Index prompt = std::ssize(ids);
        return {std::move(ids), std::move(targets), prompt};
    }

    std::optional<Index> right_answer(std::span<const Index> ids) const override {
        if (!ids.empty() && ids.front() == then) ids = ids.subspan(1);
        if (ids.size() != 3 || !names.contains(ids[0]) || !verbs.contains(ids[1]) || ids[2] != because)
            return std::nullopt;
        return women.contains(ids[0]) ? she : he;
    }

    bool is_complete(std::span<const Index> ids) const override {
        return std::ssize(ids) > tokens || (!ids.empty() && (ids.back() == she || ids.back() == he));
    }

private:
    static constexpr Range names{0, 4};
    static constexpr Range women{0, 2};
    static constexpr Range verbs{4, 2};
    static constexpr Index then = 6;
    static constexpr Index because = 7;
    static constexpr Index she = 8;
    static constexpr Index he = 9;
};

}  // namespace

TaskPtr pronoun() {
    return std::make_shared<Pronoun>();
}

}  // namespace blockscope::tasks
