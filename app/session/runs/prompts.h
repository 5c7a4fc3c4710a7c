#pragma once

#include <string>
#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// The scene's prompt, or else the model's own. Throws an InputError if the model cannot read it.
std::vector<Index> prompt_ids(const NamedModel& model, const Scene& scene);
/// The same for the source prompt; empty if the scene has none.
std::vector<Index> source_prompt_ids(const NamedModel& model, const Scene& scene);

/// Throws an InputError that shows how both are cut, unless they have as many tokens.
void require_equal_length(const Vocabulary& vocabulary, std::span<const Index> prompt, std::span<const Index> source);

/// As it was typed or, if it was given as ids, as they read.
std::string prompt_text(const View& view);
/// The scene's source prompt. Without one, the prompt with one token changed so that the right answer changes, if the
/// model's task knows of such a token.
std::vector<Index> source_on_show(const View& view);

/// Sets the prompt, and drops what belonged to the one before: decoded tokens, the selection and patches.
Changes change_prompt(const Change& prompt);
/// As `ids` takes them: "5,31,7".
std::string ids_text(std::span<const Index> ids);
/// As text if that reads back as these ids, and otherwise as ids.
Change prompt_of(const Vocabulary& vocabulary, std::span<const Index> ids);
Change source_prompt_of(const Vocabulary& vocabulary, std::span<const Index> ids);

}  // namespace blockscope
