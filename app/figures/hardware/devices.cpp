#include <fmt/core.h>

#include <algorithm>

#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/draw/text/prose.h"
#include "app/figures/hardware/device_rows.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/figures/hardware/step_boxes.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/cost/lanes.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

/// The device's columns or rows in words, over a track that stands for the whole matrix.
void draw_share(Canvas& canvas, Rect box, const View& view, NodeId id, Index device, bool rows) {
    const Spec& spec = view.run.spec();
    const Shard shard = shard_of(spec, view.run.plan().devices, device);
    const Role role = view.graph()[id].role;
    const auto of_heads = [&](Range heads) {
        return Range{heads.first * spec.head_width, heads.size * spec.head_width};
    };
    const Range held = role == Role::Ffn ? shard.ffn_columns : of_heads(shard.heads);
    const Index total = role == Role::Ffn ? spec.ffn_width : spec.query_width();
    const std::string brief = range_text(held);
    std::string text = fmt::format("{} {}", rows ? "rows" : "columns", brief);
    std::string middling = text;
    if (role == Role::Attention && !rows) {
        const std::string heads = fmt::format("{} {}", shard.heads.size > 1 ? "heads" : "head",
                                              range_text({shard.heads.first + 1, shard.heads.size}));
        middling = fmt::format("{}: {}", heads, brief);
        text = spec.kv_heads == spec.heads
                   ? fmt::format("{}: columns {}", heads, brief)
                   : fmt::format("{}: Q {}, K and V {}", heads, brief, range_text(of_heads(shard.kv_heads)));
    }
    canvas.hit(box, step_hit(view, id, fmt::format("Device {} holds {}.\n", device + 1, text)));
    const Rect track = box.cut_bottom(4);
    const Colour colour = canvas.palette.role(role);
    canvas.fill(track, canvas.palette.tint(colour, 0.18F));
    canvas.fill(span_of_columns(track, held, total), colour);
    write_fitting(canvas, box.inset(-4, 0), {text, middling, brief, fmt::format("{}…", held.first)},
                  canvas.tick().in(colour).centred());
}

/// The chosen token's row of a tensor of the block, or the nearest that this call has.
Sheet token_strip(const View& view, NodeId id) {
    const Shape& shape = view.graph()[id].shape;
    return {id,
            {0, std::clamp<Index>(view.focus.token - shape.rows.first, 0, shape.rows.size - 1), 0},
            1,
            shape.columns.size};
}

/// Partial sums share a colour scale with their total. Other strips have their own, as the branches differ in size.
float strip_scale(const View& view, const DeviceRow& row) {
    std::vector<NodeId> nodes;
    for (const auto& lane : row.lanes) nodes.push_back(lane.front());
    const NodeId first = nodes.front();
    for (NodeId id = first; id < view.block().nodes.end(); ++id) {
        const Node& node = view.graph()[id];
        if (node.part != Part::AllReduce || (id != first && node.inputs.front() != first)) continue;
        nodes = node.inputs;
        nodes.push_back(id);
    }
    std::vector<float> values;
    for (const NodeId id : nodes) {
        const std::span<const float> strip = view.run.trace()[id].row(token_strip(view, id).corner.row);
        values.insert(values.end(), strip.begin(), strip.end());
    }
    return saturating_scale(view, values);
}

void draw_all_reduce(Canvas& canvas, Rect box, const View& view, NodeId id) {
    const RingTraffic ring = ring_traffic(view.graph()[id], sizeof(float));
    const std::string each = format_bytes(static_cast<double>(ring.tensor_bytes));
    const std::string moved = format_bytes(static_cast<double>(ring.total_bytes));
    const Index devices = view.run.plan().devices;
    for (Index device = 0; device < devices; ++device) {
        const float x = span_of_columns(box, {device, 1}, devices).centre().x;
        for (const float y : {box.y, box.bottom() + 5}) canvas.arrow_head({x, y - 6}, {x, y}, canvas.palette.link, 5);
    }
    draw_step_box(canvas, box, view, id,
                  {fmt::format("All-reduce: {} partial sums of {} go round a ring in {} hops, moving {}", devices, each,
                               ring.hops, moved),
                   fmt::format("All-reduce: {} hops × {} = {} moved", ring.hops, each, moved), "All-reduce"});
}

void draw_device_row(Canvas& canvas, Rect strip, const View& view, const DeviceRow& row, float scale) {
    using enum DeviceRow::Kind;
    if (row.kind == Replicated) {
        const NodeId id = row.lanes.front().front();
        const bool adds = view.graph()[id].part == Part::ResidualAdd;
        return draw_step_box(canvas, strip, view, id, {adds ? "Add to the stream" : title_of(view.run, id)});
    }
    if (row.kind == AllReduce) return draw_all_reduce(canvas, strip, view, row.lanes.front().front());
    for (Index device = 0; device < std::ssize(row.lanes); ++device) {
        const Rect box = span_of_columns(strip.inset(-5, 0), {device, 1}, std::ssize(row.lanes)).inset(5, 0);
        const NodeId first = row.lanes[device].front();
        if (row.kind == Ops) {
            draw_step_boxes(canvas, box, view, row.lanes[device]);
        } else if (row.kind == Values) {
            draw_heatmap(canvas, box, view, token_strip(view, first), scale);
            const bool current = first == view.focus.cursor;
            canvas.outline(box, current ? canvas.palette.ink : canvas.palette.rule, current ? 2 : 1);
        } else {
            draw_share(canvas, box, view, first, device, row.kind == Rows);
        }
    }
}

void cut_device_lanes(Canvas& canvas, Rect& area, const View& view) {
    constexpr float group_gap = 5;
    const std::vector<DeviceRow> rows = device_rows(view);
    float gaps = 0;
    for (const DeviceRow& row : rows) {
        gaps += 2 + (row.starts_group ? group_gap : 0) + (row.kind == DeviceRow::Kind::AllReduce ? 4 : 0);
    }
    const auto count = static_cast<float>(rows.size());
    const float height = std::clamp((area.h - gaps - 44) / count, 16.0F, 44.0F);
    Rect lanes = area.cut_top(22 + gaps + height * count, 4);
    Rect labels = lanes.cut_left(108);

    const Index devices = view.run.plan().devices;
    for (Index device = 0; device < devices; ++device) {
        Rect lane = span_of_columns(lanes, {device, 1}, devices).inset(2, 0);
        canvas.fill(lane, canvas.palette.tint(canvas.palette.well, 0.6F), 6);
        write_fitting(canvas, lane.cut_top(22), {fmt::format("Device {}", device + 1), std::to_string(device + 1)},
                      canvas.note().in(canvas.palette.ink).bold().centred());
    }
    lanes.cut_top(17);
    for (const DeviceRow& row : rows) {
        if (row.starts_group) lanes.cut_top(group_gap);
        const Rect strip = lanes.cut_top(height, row.kind == DeviceRow::Kind::AllReduce ? 6 : 2);
        labels = {labels.x, strip.y, labels.w, strip.h};
        canvas.tip(labels, row.tip);
        const bool values = row.kind == DeviceRow::Kind::Values;
        const float scale = values ? strip_scale(view, row) : 1;
        const bool known = values && view.reached(row.lanes.front().front());
        canvas.text(labels, known ? row.label + " ±" + number_text(scale, 2) : row.label, canvas.tick());
        draw_device_row(canvas, strip.inset(5, 0), view, row, scale);
    }

    Rect foot = area.cut_top(15);
    const bool saturates = colours_saturate(view);
    cut_legend(canvas, foot, saturates ? "≤ −m" : "−m", saturates ? "≥ +m" : "+m");
    if (foot.w > 340) foot.cut_right(canvas.text(foot, "±m is in the row's label", canvas.tick().right()), 8);
    const Range tokens = view.call().tokens;
    const Index token = std::clamp(view.focus.token, tokens.first, tokens.last());
    canvas.text(foot, fmt::format("strips: token {}, columns {} →", token + 1, range_text({0, view.run.spec().width})),
                canvas.tick());
}

std::string sharding_reason(const Spec& spec, Index devices) {
    std::string reason =
        spec.block == Block::Serial ? "The FFN needs attention's total before it can start. "
        : spec.sandwich_norms
            ? "Each sandwich norm needs its own branch's total, so even this parallel block needs two. "
            : "Neither branch needs the other, so their partial sums travel together. ";
    if (spec.kv_heads < devices) reason += "With fewer KV heads than devices, each has a copy of the one it needs. ";
    return reason;
}

std::vector<Span> sharding_story(const Canvas& canvas, const View& view) {
    const Finding<double> found = gap_from_one_device(view);
    const Graph& graph = view.graph();
    const Range nodes = view.call().nodes;
    Index bytes = 0;
    for (NodeId id = nodes.first; id < nodes.end(); ++id) {
        if (graph[id].part == Part::AllReduce) bytes += ring_traffic(graph[id], sizeof(float)).total_bytes;
    }
    const std::string cause = view.run.plan().port == Port::IgnoreShards ? ", with the porting bug on."
                              : !view.run.request.setup.edits.empty()    ? ", with edits that may reach only one run."
                                                                         : ".";
    const Hit method{{},
                     "Measured: the same tokens are run again on one device, and every logit is compared. "
                     "Adding in another order rounds differently."};
    return {{counted(graph.count(view.block().nodes, Part::AllReduce), "all-reduce") + " per block. ",
             canvas.body().in(canvas.palette.link).bold()},
            {sharding_reason(view.layer(), view.run.plan().devices), canvas.body()},
            {fmt::format("This forward pass has {} in all, moving {}; training has as many again backward. ",
                         graph.count(nodes, Part::AllReduce), format_bytes(static_cast<double>(bytes))),
             canvas.body(), Hit{{}, "Sent by all the devices together, at 4 bytes a value."}},
            {"Largest logit gap from one device: ", canvas.body(), method},
            {found.current ? number_text(*found.value, 2) : why_unmeasured(found), canvas.body().bold(), method},
            {found.current ? cause : "", canvas.body()}};
}

void cut_invitation_to_split(Canvas& canvas, Rect& area, const View& view) {
    const std::string problem = why_no_split(view.run, 2);
    cut_paragraph(
        canvas, area,
        {{"No all-reduce. ", canvas.body().bold()},
         {"One device holds every column and row, so its sums are already whole. " + problem, canvas.body()}});
    Chip split{
        "Split it over 2 devices", {setting::devices.to(2)}, true, "Each takes half of the heads and half of the FFN."};
    if (!problem.empty()) {
        split.label = "Open a model that splits";
        split.changes = changes_to_open(view.scene, "cups-4");
        split.changes.push_back(setting::devices.to(2));
    }
    cut_action_chips(canvas, area, {split});
}

}  // namespace

float draw_devices(Canvas& canvas, Rect area, const View& view) {
    if (cut_refusal_of_variant(canvas, area, view)) return area.y;
    const Chip rewind{"Step through", move_to(view, steps_in(view.graph(), view.block().nodes).first), false,
                      "Goes to this block's first op. Then use → or Play, or click any op."};
    cut_chip_groups(canvas, area, {device_chips(view.run), block_chips(view.run), {"", {rewind}}});
    if (view.run.plan().devices == 1) {
        cut_invitation_to_split(canvas, area, view);
    } else {
        cut_paragraph(canvas, area, sharding_story(canvas, view), 6);
    }
    cut_device_lanes(canvas, area, view);
    return area.y;
}

}  // namespace blockscope
