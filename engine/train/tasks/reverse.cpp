#include <algorithm>

#include "engine/train/tasks/tasks.h"

namespace blockscope::tasks {
namespace {

class Reverse final : public Task {
public:
    Reverse() {
        name = "reverse";
        title = "Reverse";
        description = "After up to six digits and \">\", the model writes the digits backwards, one token at a time.";
        vocabulary = {Tokenization::Words, {"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", ">"}};
        prompts = {"3 1 4 5 9 >", "1 2 3 >", "2 7 1 8 2 8 >", "4 2 >"};
        tokens = 2 * max_digits;
        accuracy_note = "of whole answers";
        spec = small_spec(*this);
        spec.layers = 2;
        spec.ffn_width = 64;
        // With decay and an even start, the last heads all learn to look straight at the digit to copy.
        recipe = {.steps = 1500, .batch = 32, .peak_rate = 1e-2, .weight_decay = 0.3, .attention_start = 0.1};
    }

    Example example(Random& random, Index /*number*/, Split /*split*/) const override {
        const Index digits = 1 + random.below(max_digits);
        // The last digit of the answer is a target only, and is never read.
        std::vector<Index> ids(2 * digits, arrow);
        for (Index i = 0; i < digits; ++i) ids[i] = random.below(arrow);
        for (Index i = 1; i < digits; ++i) ids[digits + i] = ids[digits - i];
        return answered(*this, std::move(ids), digits + 1);
    }

    std::optional<Index> right_answer(std::span<const Index> ids) const override {
        const Index digits = digits_before_arrow(ids);
        if (digits == std::ssize(ids) || std::ssize(ids) > 2 * digits) return std::nullopt;
        return ids[2 * digits - std::ssize(ids)];
    }

    bool is_complete(std::span<const Index> ids) const override {
        return std::ssize(ids) > std::min(tokens, 2 * digits_before_arrow(ids));
    }

private:
    static constexpr Index arrow = 10;
    static constexpr Index max_digits = 6;

    static Index digits_before_arrow(std::span<const Index> ids) {
        return std::find(ids.begin(), ids.end(), arrow) - ids.begin();
    }
};

}  // namespace

TaskPtr reverse() {
    return std::make_shared<Reverse>();
}

}  // namespace blockscope::tasks
