#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/trace.h"

namespace blockscope {

/// One number of a run.
struct CellRef {
    NodeId node = no_node;
    Cell cell;

    auto operator<=>(const CellRef&) const = default;
};

/// One number that the `edits` setting sets by hand.
struct Edit {
    /// A node's name or alias, or a weight's name.
    std::string tensor;
    /// In a tensor of tokens `row` is the token's position.
    Cell cell;
    float value = 0;

    bool operator==(const Edit&) const = default;
};

// As text a cell is "tensor[plane,row,column]@call", which outlives a change of wiring. The three indices count from 0,
// and the row of a tensor of tokens is the token's position. The call counts from 1 and may be left out.

std::string address_of(const Graph& graph, const CellRef& ref);
/// As the `cell` setting takes them: "address > address".
std::string trail_text(const Graph& graph, const std::vector<CellRef>& trail);
/// Nothing if the graph has no such cell. Without "@call", `call` is tried first and then the others.
std::optional<CellRef> cell_at(const Graph& graph, Index call, std::string_view address);

/// "address=value; …". Throws an InputError that quotes the edit that cannot be read.
std::vector<Edit> parse_edits(std::string_view text);
std::string edits_text(const std::vector<Edit>& edits);
/// The edit that would set this cell.
Edit edit_of(const Graph& graph, const CellRef& ref, float value);
/// The reverse, found as cell_at() finds it.
std::optional<CellRef> edited_cell(const Graph& graph, Index call, const Edit& edit);

}  // namespace blockscope
