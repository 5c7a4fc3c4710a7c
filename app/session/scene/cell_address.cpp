#include "app/session/scene/cell_address.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Reads "tensor[plane,row,column]"; the tensor's own name may hold brackets.
std::optional<Edit> parse_address(std::string_view text) {
    text = trimmed(text);
    const std::size_t open = text.rfind('[');
    if (open == std::string_view::npos || !text.ends_with(']')) return std::nullopt;
    std::vector<Index> indices;
    for (const std::string_view piece : split(text.substr(open + 1, text.size() - open - 2), ",")) {
        indices.push_back(parse_integer(piece).value_or(-1));
        if (indices.back() < 0) return std::nullopt;
    }
    if (indices.size() != 3) return std::nullopt;
    return Edit{lower_case(trimmed(text.substr(0, open))), {indices[0], indices[1], indices[2]}};
}

std::string address_text(const Edit& edit) {
    return fmt::format("{}[{},{},{}]", edit.tensor, edit.cell.plane, edit.cell.row, edit.cell.column);
}

}  // namespace

Edit edit_of(const Graph& graph, const CellRef& ref, float value) {
    const Node& node = graph[ref.node];
    return {node.name, {ref.cell.plane, node.first_position() + ref.cell.row, ref.cell.column}, value};
}

std::string address_of(const Graph& graph, const CellRef& ref) {
    const std::string address = address_text(edit_of(graph, ref, 0));
    return graph[ref.node].is_weight() ? address : fmt::format("{}@{}", address, graph[ref.node].place.call + 1);
}

std::string trail_text(const Graph& graph, const std::vector<CellRef>& trail) {
    std::vector<std::string> addresses;
    for (const CellRef& ref : trail) addresses.push_back(address_of(graph, ref));
    return joined(addresses, " > ");
}

std::optional<CellRef> cell_at(const Graph& graph, Index call, std::string_view address) {
    const std::size_t at = address.find('@');
    const std::optional<Edit> parsed = parse_address(address.substr(0, at));
    if (!parsed) return std::nullopt;
    const auto in_call = [&](Index index) -> std::optional<CellRef> {
        const std::optional<NodeId> id = graph.find(index, parsed->tensor);
        if (!id) return std::nullopt;
        const Cell cell{parsed->cell.plane, parsed->cell.row - graph[*id].first_position(), parsed->cell.column};
        if (!holds(graph[*id].shape, cell)) return std::nullopt;
        return CellRef{*id, cell};
    };
    if (at != std::string_view::npos)
        return in_call(std::max<Index>(parse_integer(address.substr(at + 1)).value_or(0), 0) - 1);

    std::optional<CellRef> found = in_call(call);
    for (Index other = 0; !found && other < std::ssize(graph.calls); ++other) found = in_call(other);
    return found;
}

std::optional<CellRef> edited_cell(const Graph& graph, Index call, const Edit& edit) {
    return cell_at(graph, call, address_text(edit));
}

std::vector<Edit> parse_edits(std::string_view text) {
    std::vector<Edit> edits;
    for (const std::string_view piece : split(text, ";")) {
        const std::size_t equals = piece.find('=');
        std::optional<Edit> edit = parse_address(piece.substr(0, equals));
        const double value =
            equals == std::string_view::npos ? INFINITY : parse_real(piece.substr(equals + 1)).value_or(INFINITY);
        if (!edit || std::abs(value) > 1e30) {
            throw InputError(fmt::format("The edit \"{}\" cannot be read: write tensor[plane,row,column]=number.",
                                         excerpt(piece, 120)));
        }
        edit->value = static_cast<float>(value);
        edits.push_back(std::move(*edit));
    }
    return edits;
}

std::string edits_text(const std::vector<Edit>& edits) {
    std::vector<std::string> pieces;
    for (const Edit& edit : edits) pieces.push_back(fmt::format("{}={}", address_text(edit), edit.value));
    return joined(pieces, "; ");
}

}  // namespace blockscope
