#include "app/figures/why/why_parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/models/start_scene.h"
#include "app/session/runs/narration.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"

namespace blockscope {
namespace {

/// A chip for each of a few numbers, or one to either side of the chosen one among many.
std::vector<Chip> number_chips(Index count, Index chosen, const std::function<Chip(Index)>& chip_for) {
    constexpr Index max_chips = 12;
    std::vector<Chip> chips;
    for (Index i = 0; i < count && count <= max_chips; ++i) chips.push_back(chip_for(i));
    if (count <= max_chips) return chips;
    chips = {chip_for((chosen + count - 1) % count), chip_for(chosen), chip_for((chosen + 1) % count)};
    chips.front().label = "‹";
    chips.back().label = "›";
    return chips;
}

}  // namespace

std::string quoted_word(const Run& run, Index id) {
    return "“" + run.word(id) + "”";
}

std::string block_label(const Run& run, Index block) {
    return place_text(run.spec(), run.graph().calls.front().blocks[block].place);
}

std::string head_label(const Run& run, HeadChoice head) {
    const std::string label = fmt::format("{}, head {}", block_label(run, head.block), head.head + 1);
    const bool in_papers = run.source().origin == NamedModel::Origin::Pretrained && run.spec().loops == 1;
    return in_papers ? fmt::format("{} ({}.{} in papers)", label,
                                   run.graph().calls.front().blocks[head.block].place.layer, head.head)
                     : label;
}

std::string metric_text(const Run& run, const Metric& metric) {
    return fmt::format("the logit of {} minus {}", quoted_word(run, metric.answer),
                       metric.against ? "that of " + quoted_word(run, *metric.against) : "the mean logit");
}

void cut_other_task_notice(Canvas& canvas, Rect& area, const View& view) {
    if (!has_other_task(view.run)) return;
    cut_paragraph(canvas, area,
                  {{"This model was trained to answer its task, not to predict its prompt. A lower loss here is not a "
                    "better answer.",
                    canvas.note().in(canvas.palette.warning)}});
    cut_chip_rows(
        canvas, area, "",
        {{"Open the English model", changes_to_start(view), false, "It was trained to predict the next word."}});
}

std::vector<ChipGroup> metric_chips(const View& view, const Metric& metric, Index position, std::optional<Index> also) {
    const Run& plain = untouched(view.run);
    std::vector<Index> ids = *plain.remember(fmt::format("likeliest few after {}", position), [&] {
        const CallRecord& call = plain.graph().calls[plain.call_of(position)];
        const std::span<const float> logits = plain.trace()[call.logits].row(position - call.tokens.first);
        return likeliest_ids(logits, logits, std::min<Index>(4, std::ssize(logits)));
    });
    for (const std::optional<Index>& id : {also, std::optional(metric.answer), metric.against}) {
        if (id && std::ranges::count(ids, *id) == 0) ids.push_back(*id);
    }
    ChipGroup answers{"This word"};
    ChipGroup others{"rather than",
                     {{"any", {setting::against.reset()}, !metric.against, "Measures from the mean of all logits."}}};
    for (const Index id : ids) {
        answers.chips.push_back({plain.word(id), {setting::logit.to(id)}, id == metric.answer});
        others.chips.push_back(
            {plain.word(id), id == metric.answer ? Changes{} : Changes{setting::against.to(id)}, id == metric.against});
    }
    for (ChipGroup* group : {&answers, &others}) {
        group->chips.push_back({"…",
                                {setting::find_token.to(true), setting::find_against.to(group == &others)},
                                false,
                                "Finds any token of the vocabulary."});
    }
    return {answers, others};
}

std::vector<ChipGroup> head_chips(const View& view, HeadChoice chosen) {
    const Spec& spec = view.run.spec();
    const auto layer = [&](Index block) {
        const Place& place = view.graph().calls.front().blocks[block].place;
        const bool by_layer = spec.distinct_layers() == spec.layers && spec.loops == 1;
        return Chip{fmt::format("{}{}", (by_layer ? place.layer : block) + 1, place.again ? "′" : ""),
                    choose_head({block, chosen.head}), block == chosen.block, block_label(view.run, block)};
    };
    const auto head = [&](Index number) {
        return Chip{std::to_string(number + 1), choose_head({chosen.block, number}), number == chosen.head};
    };
    const bool are_passes = spec.executed_layers() == spec.loops && spec.loops > 1;
    return {{are_passes ? "Pass" : "Layer", number_chips(spec.executed_layers(), chosen.block, layer)},
            {"Head", number_chips(spec.heads, chosen.head, head)}};
}

ChipGroup sweep_chips(const View& view, bool is_whole) {
    const bool goes_on = view.scene.get(setting::sweeping);
    return {"",
            {{goes_on ? "Cancel" : "Go on", is_whole ? Changes{} : Changes{setting::sweeping.to(!goes_on)}, false,
              std::string(setting::sweeping.help)}}};
}

}  // namespace blockscope
