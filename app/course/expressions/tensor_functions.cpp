#include <fmt/core.h>

#include <cmath>

#include "app/course/expressions/expression.h"
#include "app/course/format/tensor_names.h"
#include "app/session/runs/tensor_rows.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"
#include "engine/interpret/residual.h"

namespace blockscope {
namespace {

Index last_call_of(const Run& run) {
    return std::ssize(run.graph().calls) - 1;
}

/// Tokens count from 1, and all else from 0.
Index counted_from(const Dim& dim) {
    return dim.axis == Axis::Token || dim.axis == Axis::Key ? 1 : 0;
}

Index place_among(const LessonValue& asked, Index first, Index count, std::string_view what, const Node& node) {
    if (asked.integer() < first || asked.integer() >= first + count)
        throw InputError(fmt::format("{} has no {} {}: they run from {} to {}.", node.name, what, asked.integer(),
                                     first, first + count - 1));
    return asked.integer() - first;
}

/// A tensor over the whole run, or one head's part of it.
class TensorReading {
public:
    TensorReading(const LessonScope& scope, LessonValues arguments, std::size_t head_argument)
        : run(scope.run()), node(run.graph()[lesson_tensor(run.graph(), last_call_of(run), arguments[0].text())]) {
        const Index planes = node.shape.planes.size;
        const bool one_head = arguments.size() > head_argument;
        const Index heads =
            node.shape.planes.axis == Axis::Head ? planes : node.shape.columns.size / run.spec().head_width;
        if (one_head) head = place_among(arguments[head_argument], 1, heads, "head", node);
        for (const std::vector<float>& whole : tensor_rows(run, node.name)) {
            const Index size = one_head ? std::ssize(whole) / heads : std::ssize(whole);
            std::vector<double>& part = rows.emplace_back();
            for (const float value : std::span(whole).subspan(head * size, size))
                part.push_back(scope.as_printed(value));
        }
        if (one_head && node.shape.planes.axis != Axis::Head) first_column = head * run.spec().head_width;
    }

    Index row_at(const LessonValue& asked) const {
        const Index first = counted_from(node.shape.rows);
        return place_among(asked, first, std::ssize(rows), first == 1 ? "token" : "row", node);
    }
    Index column_at(const LessonValue& asked, Index row) const {
        const Index first = counted_from(node.shape.columns);
        return place_among(asked, first, std::ssize(rows[row]), first == 1 ? "key" : "column", node);
    }
    std::string label(const Dim& dim, Index place) const {
        if (dim.axis == Axis::Vocabulary) return run.word(place);
        return counted_from(dim) == 1 ? fmt::format("{} {}", place + 1, run.token_at(place)) : std::to_string(place);
    }

    const Run& run;
    const Node& node;
    std::vector<std::vector<double>> rows;
    Index head = 0;
    Index first_column = 0;
};

LessonValue read_cell(const LessonScope& scope, LessonValues a) {
    const TensorReading tensor(scope, a, 3);
    const Index row = tensor.row_at(a[1]);
    return LessonValue::of(tensor.rows[row][tensor.column_at(a[2], row)]);
}

LessonValue read_column(const LessonScope& scope, LessonValues a) {
    const TensorReading tensor(scope, a, 2);
    std::vector<double> column;
    for (Index row = 0; row < std::ssize(tensor.rows); ++row)
        column.push_back(tensor.rows[row][tensor.column_at(a[1], row)]);
    return LessonValue::of(column);
}

LessonValue read_matrix(const LessonScope& scope, LessonValues a) {
    const TensorReading tensor(scope, a, 1);
    const Shape& shape = tensor.node.shape;
    if (a.size() == 1 && shape.planes.size > 1 && shape.columns.axis == Axis::Key)
        throw InputError(
            fmt::format("{} has a matrix for each head: write matrix(\"{}\", 1).", tensor.node.name, a[0].text()));
    LessonValue table{
        LessonValue::Kind::Table, {}, {counted_from(shape.rows) == 1 ? "token" : "row"}, tensor.rows.back().size()};
    for (Index column = 0; column < std::ssize(tensor.rows.back()); ++column)
        table.words.push_back(tensor.label(shape.columns, tensor.first_column + column));
    for (Index row = 0; row < std::ssize(tensor.rows); ++row) {
        table.words.push_back(tensor.label(shape.rows, row));
        table.numbers.insert(table.numbers.end(), tensor.rows[row].begin(), tensor.rows[row].end());
        // A decoded token adds a key that earlier rows could not see.
        table.numbers.resize((row + 1) * table.columns, tensor.node.part == Part::Scores ? -INFINITY : 0);
    }
    return table;
}

LessonValue address_of_cell(const LessonScope& scope, LessonValues a) {
    const TensorReading tensor(scope, a, 3);
    const Index row = tensor.row_at(a[1]);
    const Index column = tensor.column_at(a[2], row) + tensor.first_column;
    const Shape& shape = tensor.node.shape;
    const Index plane = shape.planes.axis != Axis::Head ? 0 : a.size() > 3 ? tensor.head : column / shape.columns.size;
    return LessonValue::of(fmt::format("{}[{},{},{}]", tensor.node.name, plane, row, column % shape.columns.size));
}

NodeId node_in_focus(const LessonScope& scope, const LessonValue& name) {
    return lesson_tensor(scope.run().graph(), scope.focus().call, name.text());
}

LessonValue shape_of_tensor(const LessonScope& scope, LessonValues a) {
    const Shape& shape = scope.run().graph()[node_in_focus(scope, a[0])].shape;
    std::vector<double> sizes;
    for (const Dim& dim : {shape.planes, shape.rows, shape.columns}) {
        if (dim.axis != Axis::None) sizes.push_back(static_cast<double>(dim.size));
    }
    return LessonValue::of(sizes);
}

LessonValue difference_from(const LessonScope& scope, LessonValues a) {
    const LessonScope other = scope.with(parse_changes(a[1].text()));
    return LessonValue::of(largest_difference(scope.run(), other.run(), a[0].text(),
                                              a.size() > 2 ? std::optional(a[2].integer() - 1) : std::nullopt));
}

std::vector<NodeId> nodes_in_focus(const LessonScope& scope, const LessonValue& pattern) {
    return matching_nodes(scope.run().graph(), scope.focus().call, pattern.text());
}

LessonValue names_node(const LessonScope& scope, const LessonValue& pattern, NodeId id) {
    const std::vector<NodeId> nodes = nodes_in_focus(scope, pattern);
    return LessonValue::of(std::find(nodes.begin(), nodes.end(), id) != nodes.end());
}

LessonValue flops_of_ops(const LessonScope& scope, LessonValues a) {
    node_in_focus(scope, a[0]);
    Index total = 0;
    for (const NodeId id : nodes_in_focus(scope, a[0])) total += scope.run().graph().flops(id);
    return LessonValue::of(total);
}

LessonValue push_of_writer(const LessonScope& scope, LessonValues a, LogitZero zero) {
    const Focus focus = scope.focus();
    const LogitSplit split =
        split_logit(scope.run().inference, focus.token_call, focus.token_row,
                    a.size() > 1 ? place_among(a[1], 0, scope.run().spec().vocabulary, "token id",
                                               scope.run().graph()[scope.run().graph().calls[0].logits])
                                 : focus.logit,
                    zero)
            .finish();
    std::optional<double> total;
    for (std::size_t i = 0; i < split.parts.size(); ++i) {
        const Contribution& part = split.parts[i];
        std::string name = part.source == no_node ? "biases" : "embed";
        if (part.writer == Contribution::Writer::Head || part.writer == Contribution::Writer::Ffn) {
            name = fmt::format(
                "pass{}.{}.{}", part.place.pass + 1, layer_name(part.place.stage, part.place.layer),
                part.writer == Contribution::Writer::Ffn ? "ffn" : fmt::format("attn.head{}", part.place.head + 1));
        }
        if (tensor_matches(a[0].text(), name)) total = total.value_or(0) + scope.as_printed(split.pushes[i]);
    }
    if (!total)
        throw InputError(fmt::format(
            "There is no writer \"{}\". Writers are like embed, layer1.attn, layer1.attn.head2 and pass2.layer1.ffn.",
            a[0].text()));
    return LessonValue::of(*total);
}

}  // namespace

double largest_difference(const Run& a, const Run& b, std::string_view tensor, std::optional<Index> only) {
    const auto rows_in = [&](const Run& run) {
        return tensor_rows(run, run.graph()[lesson_tensor(run.graph(), last_call_of(run), tensor)].name);
    };
    const auto ours = rows_in(a);
    const auto theirs = rows_in(b);
    const Index shared = std::min(std::ssize(ours), std::ssize(theirs));
    if (only && (*only < 0 || *only >= shared))
        throw InputError(fmt::format("The two scenes do not both have token {}.", *only + 1));
    double largest = 0;
    for (Index row = only.value_or(0); row < (only ? *only + 1 : shared); ++row) {
        if (ours[row].size() != theirs[row].size())
            throw InputError(fmt::format("{} has another shape in the other scene.", tensor));
        for (std::size_t i = 0; i < ours[row].size(); ++i) {
            if (ours[row][i] != theirs[row][i])
                largest = std::max<double>(largest, std::abs(ours[row][i] - theirs[row][i]));
        }
    }
    return largest;
}

std::vector<LessonFunction> tensor_functions() {
    using S = const LessonScope&;
    using A = LessonValues;
    return {
        {"cell(tensor, row, column, [head])", read_cell},
        {"row(tensor, row, [head])",
         [](S scope, A a) {
             const TensorReading tensor(scope, a, 2);
             return LessonValue::of(tensor.rows[tensor.row_at(a[1])]);
         }},
        {"column(tensor, column, [head])", read_column},
        {"matrix(tensor, [head])", read_matrix},
        {"shape(tensor)", shape_of_tensor},
        {"op(tensor)",
         [](S scope, A a) { return LessonValue::of(scope.run().graph()[node_in_focus(scope, a[0])].name); }},
        {"place(tensor, row, column, [head])", address_of_cell},
        {"diff(tensor, settings, [token])", difference_from},
        {"count(ops)", [](S scope, A a) { return LessonValue::of(Index{std::ssize(nodes_in_focus(scope, a[0]))}); }},
        {"flops_of(ops)", flops_of_ops},
        {"push(writer, [id])", [](S scope, A a) { return push_of_writer(scope, a, LogitZero::Absolute); }},
        {"centred_push(writer, [id])", [](S scope, A a) { return push_of_writer(scope, a, LogitZero::Mean); }},
        {"reached(tensor)",
         [](S scope, A a) {
             const std::vector<NodeId> nodes = nodes_in_focus(scope, a[0]);
             return LessonValue::of(!nodes.empty() && scope.focus().reached(scope.run().graph(), nodes.front()));
         }},
        {"cursor_on(tensor)", [](S scope, A a) { return names_node(scope, a[0], scope.focus().cursor); }},
        {"inspecting(tensor)",
         [](S scope, A a) {
             return names_node(scope, a[0],
                               scope.scene().has(setting::cell) ? scope.focus().trail.back().node : no_node);
         }},
    };
}

}  // namespace blockscope
