#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/train/tasks/tasks.h"

namespace blockscope {
namespace {

constexpr std::string_view built_in_story =
#include "engine/train/tasks/story.inc"
    ;

/// Some systems store "é" as "e" and an accent; a typed prompt has it whole (NFC).
std::string with_accents_joined(std::string_view text) {
    const std::vector<utf8proc_uint8_t> bytes(text.begin(), text.end());
    utf8proc_uint8_t* result = nullptr;
    const auto size = utf8proc_map(bytes.data(), std::ssize(bytes), &result, UTF8PROC_COMPOSE);
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
    return size < 0 ? std::string(text) : std::string(result, result + size);
}

/// Blanks that nobody can type in a prompt become those that they look like.
char32_t typable(char32_t character) {
    if (character == U'\u00a0' || character == U'\u202f') return ' ';
    return character < ' ' && character != '\t' ? '\n' : character;
}

class NextCharacter final : public Task {
public:
    NextCharacter(std::string_view text, std::string_view source) {
        name = "text";
        predicts_text = true;
        title = "Next character";
        description = fmt::format("The model guesses the next character of {}.", source);
        tokens = 32;
        scoring = Scoring::EachToken;
        accuracy_note = "per character, on the last tenth of the text, which training never sees";
        read(text, source);
        for (const Index first : {Index{0}, training_size() / 3, 2 * training_size() / 3}) add_prompt(first);
        spec = tasks::small_spec(*this);
        spec.layers = 2;
        spec.positions = Positions::RotaryHalves;
        // A short text is learnt by heart if it is read much more than thirty times.
        recipe = {.batch = 16, .peak_rate = 1e-2, .weight_decay = 0.1};
        recipe.steps = std::clamp<Index>(30 * training_size() / (recipe.batch * tokens) / 50 * 50, 100, 4000);
    }

    Example example(Random& random, Index /*number*/, Split split) const override {
        const Range part = split == Split::Training ? Range{0, training_size()}
                                                    : Range{training_size(), std::ssize(ids_) - training_size()};
        const auto first = ids_.begin() + part.first + random.below(part.size - tokens);
        return {{first, first + tokens}, {first + 1, first + tokens + 1}, tokens / 2};
    }

    std::optional<Index> right_answer(std::span<const Index> /*ids*/) const override { return std::nullopt; }
    bool is_complete(std::span<const Index> ids) const override { return std::ssize(ids) > tokens; }

private:
    static constexpr Index fewest_characters = 400;
    static constexpr Index max_distinct = 4096;

    Index training_size() const { return std::ssize(ids_) * 9 / 10; }

    void read(std::string_view text, std::string_view source) {
        const auto refuse = [&](const std::string& reason) {
            throw InputError(fmt::format("Cannot train on {}: {}.", source, reason));
        };
        if (std::ssize(text) > limits::text_file_bytes) {
            refuse(fmt::format("it has {}, over the limit of 4 MiB", counted(std::ssize(text), "byte")));
        }
        if (trimmed(text).empty()) refuse("it is empty");

        std::map<Index, Index> id_of;
        const std::string composed = with_accents_joined(text);
        for (std::size_t at = 0; at < composed.size();) {
            const char32_t character = next_character(composed, at);
            if (character < ' ' && std::u32string_view(U"\n\t\f\v\x1a").find(character) == std::string_view::npos) {
                refuse(fmt::format("it is not plain text, having a control code near byte {}",
                                   grouped(static_cast<Index>(at))));
            }
            ids_.push_back(typable(character));
            id_of[ids_.back()] = 0;
        }
        if (std::ssize(ids_) < fewest_characters) {
            refuse(fmt::format("it has {}, and at least {} are needed", counted(std::ssize(ids_), "character"),
                               fewest_characters));
        }
        if (std::ssize(id_of) > max_distinct) {
            refuse(fmt::format("it has {} different characters, over the limit of {}", grouped(std::ssize(id_of)),
                               grouped(max_distinct)));
        }
        vocabulary.tokenization = Tokenization::Characters;
        for (auto& [character, id] : id_of) {
            id = std::ssize(vocabulary.tokens);
            vocabulary.tokens.push_back(to_utf8(static_cast<char32_t>(character)));
        }
        for (Index& id : ids_) id = id_of[id];
    }

    /// The first few characters of the next word from `first` on, and on one line.
    void add_prompt(Index first) {
        constexpr Index length = 10;
        const std::string near = vocabulary.decode(std::span(ids_).subspan(first, 4 * length));
        const std::size_t blank = first == 0 ? std::string::npos : near.find_first_of(" \n");
        const std::string_view rest = trimmed(std::string_view(near).substr(blank == std::string::npos ? 0 : blank));
        std::size_t end = 0;
        for (Index i = 0; i < length && end < rest.size() && rest[end] != '\n'; ++i) next_character(rest, end);
        prompts.emplace_back(end > 0 ? rest.substr(0, end) : vocabulary.tokens.back());
    }

    std::vector<Index> ids_;
};

}  // namespace

TaskPtr text_task(std::string_view text, std::string_view source_name) {
    return std::make_shared<NextCharacter>(text, source_name);
}

TaskPtr tasks::built_in_text() {
    return text_task(built_in_story, "a short story about a ferry");
}

}  // namespace blockscope
