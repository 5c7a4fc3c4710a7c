#include "app/session/runs/prompts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

using TextSetting = Declared<std::string_view>;

std::vector<Index> listed_ids(const Scene& scene, const TextSetting& declared) {
    std::vector<Index> ids;
    for (const std::string_view piece : split(scene.get(declared), ", []")) {
        const std::optional<Index> id = parse_integer(piece);
        if (!id) {
            throw InputError(fmt::format("Id {} of {}, \"{}\", is not a whole number.", ids.size() + 1, declared.key,
                                         excerpt(piece, 60)));
        }
        ids.push_back(*id);
    }
    return ids;
}

std::string cut_text(const Vocabulary& vocabulary, std::span<const Index> ids) {
    constexpr std::size_t max_shown = 80;
    std::vector<std::string> labels;
    for (const Index id : ids.first(std::min(ids.size(), max_shown))) labels.push_back(vocabulary.label(id));
    return joined(labels, " | ") + (ids.size() > max_shown ? " | …" : "");
}

Change text_or_ids(const Vocabulary& vocabulary, std::span<const Index> ids, const TextSetting& as_text,
                   const TextSetting& as_ids) {
    const std::string text = vocabulary.typed_text(ids);
    if (std::ranges::equal(vocabulary.cut(text), ids, {}, &Piece::id)) return as_text.to(text);
    return as_ids.to(ids_text(ids));
}

std::vector<Index> contrasting_prompt(const Task& task, std::vector<Index> ids) {
    const std::optional<Index> right = task.right_answer(ids);
    std::vector<Index> every_token(task.vocabulary.has_many_words() ? 0 : task.spec.vocabulary);
    std::iota(every_token.begin(), every_token.end(), 0);
    for (Index at = std::ssize(ids) - 1; right && at >= 0; --at) {
        const Index own = ids[at];
        for (const Index other : every_token.empty() ? task.tokens_like(own) : every_token) {
            ids[at] = other;
            if (task.right_answer(ids).value_or(*right) != *right) return ids;
        }
        ids[at] = own;
    }
    return {};
}

}  // namespace

std::vector<Index> prompt_ids(const NamedModel& model, const Scene& scene) {
    if (scene.has(setting::ids)) return listed_ids(scene, setting::ids);
    return model.model.vocabulary.encode(scene.has(setting::prompt) ? scene.get(setting::prompt) : model.prompt);
}

std::vector<Index> source_prompt_ids(const NamedModel& model, const Scene& scene) {
    if (!scene.has(setting::source_prompt)) return listed_ids(scene, setting::source_ids);
    try {
        return model.model.vocabulary.encode(scene.get(setting::source_prompt));
    } catch (const InputError& error) {
        throw InputError(fmt::format("The source prompt cannot be read. {}", error.what()),
                         {setting::source_prompt.reset()});
    }
}

void require_equal_length(const Vocabulary& vocabulary, std::span<const Index> prompt, std::span<const Index> source) {
    if (prompt.size() == source.size()) return;
    throw InputError(
        fmt::format("Patching needs two prompts that are cut into as many tokens.\nThe prompt has {}: {}\n"
                    "The source prompt has {}: {}",
                    prompt.size(), cut_text(vocabulary, prompt), source.size(), cut_text(vocabulary, source)),
        {setting::patch.reset()});
}

std::string prompt_text(const View& view) {
    if (view.scene.has(setting::ids)) return view.run.source().model.vocabulary.typed_text(view.run.request.prompt);
    return view.scene.has(setting::prompt) ? view.scene.get(setting::prompt) : view.run.source().prompt;
}

std::vector<Index> source_on_show(const View& view) {
    const Run& run = view.run;
    return *run.remember("source on show", [&] {
        const std::vector<Index> own = source_prompt_ids(run.source(), view.scene);
        const TaskPtr& task = run.source().task;
        const bool suggests = own.empty() && task && std::ssize(run.request.prompt) <= task->tokens;
        return suggests ? contrasting_prompt(*task, run.request.prompt) : own;
    });
}

Changes change_prompt(const Change& prompt) {
    return {prompt,
            setting::generate.reset(),
            setting::call.reset(),
            setting::token.reset(),
            setting::logit.reset(),
            setting::cell.reset(),
            setting::against.reset(),
            setting::patch.reset(),
            setting::merges.reset(),
            setting::sweeping.reset()};
}

std::string ids_text(std::span<const Index> ids) {
    return fmt::format("{}", fmt::join(ids, ","));
}

Change prompt_of(const Vocabulary& vocabulary, std::span<const Index> ids) {
    return text_or_ids(vocabulary, ids, setting::prompt, setting::ids);
}

Change source_prompt_of(const Vocabulary& vocabulary, std::span<const Index> ids) {
    return text_or_ids(vocabulary, ids, setting::source_prompt, setting::source_ids);
}

}  // namespace blockscope
