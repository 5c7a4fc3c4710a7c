#pragma once

#include "engine/train/task.h"
#include "engine/train/tasks/english/skills.h"

namespace blockscope::english {

/// A little story that opens with the sentences of one skill, and closes with "the end" within `max_words`.
///
/// The names, creatures, things and colours of those sentences are their combination, in whatever order they stand. One
/// combination in eight is held out: a test story has only those, and a training story has none.
Words story(Random& random, Skill skill, Split split, std::size_t max_words);

}  // namespace blockscope::english
