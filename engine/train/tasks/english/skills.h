#pragma once

#include <cstdint>
#include <optional>

#include "engine/train/tasks/english/lexicon.h"

namespace blockscope::english {

enum class Skill : std::uint8_t { OtherName, Agreement, Pronoun, Repeat };
constexpr int skill_count = 4;

/// A place where only one next word is right.
struct Question {
    Skill skill;
    Word answer;
};

/// What the text asks for next, if it has the form of a skill. This reads the words alone, so it judges typed text too.
std::optional<Question> question_after(std::span<const Word> text);

}  // namespace blockscope::english
