#include "app/session/runs/narration.h"

#include <fmt/core.h>

#include <array>

#include "app/session/runs/mistake_wording.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/part_traits.h"
#include "engine/base/text.h"

namespace blockscope {

std::string title_of(const Run& run, NodeId id) {
    return traits_of(run.graph()[id]).title(run, id);
}

std::string sentence_of(const Run& run, NodeId id) {
    if (std::string mistaken = wording::mistaken_step_sentence(run, id); !mistaken.empty()) return mistaken;
    return traits_of(run.graph()[id]).sentence(run, id);
}

std::string context_caveat(const View& view) {
    if (const std::optional<Index> end = view.run.ending_call(); end && *end < view.focus.call) {
        return fmt::format("The model ended its text with token {}, its end token. It was made to go on.",
                           std::ssize(view.run.request.prompt) + *end + 1);
    }
    const NamedModel& source = view.run.source();
    const Index trained = source.task ? source.task->tokens : source.model.spec.max_positions;
    if (source.origin == NamedModel::Origin::Untrained || view.run.spec().positions == Positions::Learned ||
        view.call().tokens.end() <= trained)
        return {};
    return fmt::format(
        "This model was {} {} at most. Rotary positions let it read {}, but its answers may mean little.",
        source.task ? "trained on" : "made for", counted(trained, "token"), grouped(view.call().tokens.end()));
}

std::string place_text(const Spec& spec, const Place& place) {
    std::vector<std::string> pieces;
    if (place.stage == Stage::Prelude) pieces.push_back(fmt::format("prelude {}", place.layer + 1));
    if (place.stage == Stage::Coda) pieces.push_back(fmt::format("coda {}", place.layer + 1));
    if (place.pass >= 0 && spec.loops > 1) pieces.push_back(fmt::format("pass {}", place.pass + 1));
    if (place.stage == Stage::Loop && (spec.layers > 1 || pieces.empty()))
        pieces.push_back(fmt::format("layer {}", place.layer + 1));
    if (place.again) pieces.back() += " again";
    if (place.device >= 0) pieces.push_back(fmt::format("device {}", place.device + 1));
    return joined(pieces, " · ");
}

std::string shape_text(const Shape& shape, bool named) {
    constexpr std::array<std::string_view, 10> nouns{"",      "head",     "token",    "key",    "column",
                                                     "input", "token id", "position", "expert", "choice"};
    std::vector<std::string> sizes;
    for (const Dim& dim : {shape.planes, shape.rows, shape.columns}) {
        if (dim.axis != Axis::None)
            sizes.push_back(named ? counted(dim.size, nouns.at(static_cast<std::size_t>(dim.axis)))
                                  : std::to_string(dim.size));
    }
    return joined(sizes, " × ");
}

std::string cell_text(const Run& run, const CellRef& ref) {
    const Node& node = run.graph()[ref.node];
    const bool shared = heads_per_plane(run, ref.node) > 1;
    std::vector<std::string> pieces;
    if (node.place.head >= 0) pieces.push_back(fmt::format("head {}", node.place.head + 1));
    const auto add = [&](const Dim& dim, Index index) {
        const Index at = dim.first + index;
        if (dim.axis == Axis::Head) pieces.push_back(fmt::format("{}head {}", shared ? "KV " : "", at + 1));
        if (dim.axis == Axis::Token) pieces.push_back(fmt::format("token {} ({})", at + 1, run.token_at(at)));
        if (dim.axis == Axis::Key) pieces.push_back(fmt::format("key {} ({})", at + 1, run.token_at(at)));
        if (dim.axis == Axis::Column) pieces.push_back(fmt::format("column {}", at));
        if (dim.axis == Axis::Input) pieces.push_back(fmt::format("row {}", at));
        if (dim.axis == Axis::Vocabulary) pieces.push_back(fmt::format("id {} ({})", at, run.word(at)));
        if (dim.axis == Axis::Position) pieces.push_back(fmt::format("for token {}", at + 1));
        if (dim.axis == Axis::Expert) pieces.push_back(fmt::format("expert {}", at + 1));
        if (dim.axis == Axis::Choice) pieces.push_back(fmt::format("choice {}", at + 1));
    };
    add(node.shape.planes, ref.cell.plane);
    add(node.shape.rows, ref.cell.row);
    add(node.shape.columns, ref.cell.column);
    return joined(pieces, " · ");
}

std::string change_text(double value, double before) {
    const int digits = number_text(value) == number_text(before) ? 9 : 4;
    return fmt::format("{}, changed from {} by the interventions", number_text(value, digits),
                       number_text(before, digits));
}

}  // namespace blockscope
