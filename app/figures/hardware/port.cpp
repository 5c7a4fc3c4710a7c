#include <fmt/core.h>

#include <array>

#include "app/draw/chart/bar.h"
#include "app/draw/heatmap/cells.h"
#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/session/runs/number_text.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"
#include "engine/interpret/misreading.h"

namespace blockscope {
namespace {

constexpr float port_label_width = 64;

struct LandingLook {
    std::string sign;
    std::string words;
    Colour colour;
};

LandingLook look_of(const Palette& palette, Landing landing) {
    if (landing == Landing::Right) return {"✓", "right", palette.good};
    if (landing == Landing::WrongColumn) return {"↔", "right role, wrong place", palette.warning};
    return {"✗", "wrong role", palette.bad};
}

bool ignores_shards(const View& view) {
    return view.run.plan().port == Port::IgnoreShards;
}

/// Where each stored column ends up, under the run's own way of reading.
std::vector<MisreadRun> landings(const View& view) {
    const Index shards = view.run.plan().devices;
    if (ignores_shards(view)) return misread_runs(view.layer(), shards);
    std::vector<MisreadRun> runs;
    for (const ColumnRun& run : fused_layout(view.layer(), shards))
        runs.push_back({{runs.empty() ? 0 : runs.back().columns.end(), run.columns.size}, run, run});
    return runs;
}

std::string columns_text(const ColumnRun& run) {
    return fmt::format("{}'s {} {}", matrix_title(run.matrix), run.columns.size > 1 ? "columns" : "column",
                       range_text(run.columns));
}

void cut_port_setup(Canvas& canvas, Rect& area, const View& view) {
    cut_paragraph(canvas, area,
                  {{"On one device the two orders agree. ", canvas.body().bold()},
                   {"The bug needs a fused matrix that was saved in shards, one from each device.", canvas.body()}});
    const Changes bug{setting::devices.to(2), setting::projection.to(Projection::Fused),
                      setting::port.to(Port::IgnoreShards)};
    Changes teaching_case = changes_to_open(view.scene, "cups-4-parallel");
    teaching_case.insert(teaching_case.end(), bug.begin(), bug.end());
    std::vector<Chip> actions{{"Set the bug up in a trained parallel model", teaching_case, true,
                               "Opens the parallel cup-shuffle model, stored in two shards and read as one."}};
    if (why_no_split(view.run, 2).empty())
        actions.push_back(
            {"Set it up in this model", bug, false, "Stores this model in two shards and reads it as one."});
    cut_action_chips(canvas, area, actions);
}

void cut_port_story(Canvas& canvas, Rect& area, const View& view, const std::vector<MisreadRun>& runs) {
    const Spec spec = view.layer();
    std::vector<std::string> shapes;
    for (const Part matrix : fusable_with_attention(spec))
        shapes.push_back(
            fmt::format("{}\u00A0{}\u00A0×\u00A0{}", matrix_title(matrix), spec.width, matrix_width(spec, matrix)));
    const Index total = runs.back().columns.end();
    if (ignores_shards(view)) {
        cut_paragraph(
            canvas, area,
            {{fmt::format("{} of {} columns land in the wrong role. ", grouped(count_columns(runs, Landing::WrongRole)),
                          grouped(total)),
              canvas.body().in(canvas.palette.bad).bold()},
             {fmt::format("Every shape still fits ({}), so the model runs without an error.{}", joined(shapes, ", "),
                          canvas.plain ? "" : " Read it shard by shard to set it right."),
              canvas.body()}});
    } else {
        cut_paragraph(canvas, area,
                      {{fmt::format("All {} columns land where they belong. ", grouped(total)),
                        canvas.body().in(canvas.palette.good).bold()},
                       {fmt::format("The reader cuts each shard on its own, into {} in all.{}", listed(shapes, "and"),
                                    canvas.plain ? "" : " Read it as one matrix to see the same shapes go wrong."),
                        canvas.body()}});
    }
}

/// Cuts a row for a bar, and writes its label at the left.
Rect cut_port_bar(Canvas& canvas, Rect& area, float height, std::string_view label, const std::string& tip) {
    Rect bar = area.cut_top(height, 3);
    const Rect name = bar.cut_left(port_label_width);
    canvas.text(name, label, canvas.note().in(canvas.palette.ink).bold());
    canvas.tip(name, tip);
    return bar;
}

void draw_shard_brackets(Canvas& canvas, Rect row, const std::vector<MisreadRun>& runs, Index shards) {
    std::vector<Range> spans(shards);
    for (const MisreadRun& run : runs) {
        Range& span = spans[run.stored.shard];
        span = {span.size == 0 ? run.columns.first : span.first, span.size + run.columns.size};
    }
    for (Index shard = 0; shard < shards; ++shard) {
        const Rect box = span_of_columns(row, spans[shard], runs.back().columns.end()).inset(1.5F, 0);
        const float y = box.bottom() - 2;
        canvas.line({{box.x, y + 3}, {box.x, y}, {box.right(), y}, {box.right(), y + 3}}, canvas.palette.faint_ink);
        write_fitting(canvas, {box.x, box.y, box.w, box.h - 4},
                      {fmt::format("shard {}", shard + 1), std::to_string(shard + 1)}, canvas.tick().centred());
    }
}

/// The stored runs twice: as they lie, and where the reader looks for them, to which they glide.
void draw_both_layouts(Canvas& canvas, Rect stored, Rect read, const View& view, Index total) {
    const Spec spec = view.layer();
    const FusedMatrix global = fused_matrices(spec).front();
    Index column = 0;
    for (const ColumnRun& run : fused_layout(spec, view.run.plan().devices)) {
        const Rect lies = span_of_columns(stored, {column, run.columns.size}, total);
        draw_column_band(canvas, lies, run.matrix, range_text(run.columns));
        Index sought = column;
        for (const FusedPiece& piece : global.pieces) {
            if (ignores_shards(view) && piece.matrix == run.matrix) sought = piece.columns.first + run.columns.first;
        }
        const Rect target = span_of_columns(read, {sought, run.columns.size}, total);
        const Point now = canvas.eased(
            fmt::format("port {} {} of {}", matrix_initial(run.matrix), run.shard, view.run.plan().devices),
            {target.x - read.x, 0});
        draw_column_band(canvas, {read.x + now.x, read.y, target.w, read.h}, run.matrix, range_text(run.columns));
        column += run.columns.size;
    }
}

void cut_port_layouts(Canvas& canvas, Rect& area, const View& view, const std::vector<MisreadRun>& runs, float height) {
    const Index total = runs.back().columns.end();
    Rect brackets = area.cut_top(18, 2);
    brackets.cut_left(port_label_width);
    draw_shard_brackets(canvas, brackets, runs, view.run.plan().devices);
    const Rect stored = cut_port_bar(canvas, area, height, "Stored", "What the file holds in each column.");
    const Rect read = cut_port_bar(canvas, area, height, "Read as", "What the reader takes each column to be.");
    const Rect verdicts = cut_port_bar(canvas, area, 17, "Lands", "Whether the two rows above agree.");
    draw_both_layouts(canvas, stored, read, view, total);

    std::vector<Index> edges;
    for (const MisreadRun& run : runs) {
        const LandingLook look = look_of(canvas.palette, run.landing);
        const Rect box = span_of_columns(verdicts, run.columns, total);
        canvas.fill(box.inset(box.w > 4 ? 0.5F : 0, 0), canvas.palette.tint(look.colour, 0.2F), 2);
        write_fitting(canvas, box, {look.sign}, canvas.note().in(look.colour).bold().centred());
        const Rect through{box.x, stored.y, box.w, box.bottom() - stored.y};
        canvas.hit(through, Hit{{},
                                fmt::format("Stored at {}: {}.\nRead as {}: {}.", range_text(run.columns),
                                            columns_text(run.stored), columns_text(run.read), look.words),
                                through});
        edges.push_back(run.columns.first);
    }
    edges.push_back(total);
    number_edges(canvas, verdicts, edges, total, canvas.tick());
    area.cut_top(16);

    std::vector<Span> key;
    for (const Landing landing : {Landing::Right, Landing::WrongColumn, Landing::WrongRole}) {
        const LandingLook look = look_of(canvas.palette, landing);
        key.push_back({fmt::format("{}\u00A0{}: {}    ", look.sign, look.words, grouped(count_columns(runs, landing))),
                       canvas.tick().in(look.colour)});
    }
    const Spec spec = view.layer();
    key.push_back({spec.block != Block::Parallel ? "Numbers are columns. The FFN is stored apart."
                   : spec.gated()                ? "Numbers are columns; g is the FFN's gate, f its up-projection."
                                                 : "Numbers are columns; f is the FFN's up-projection.",
                   canvas.tick()});
    area.cut_top(draw_prose(canvas, {area.x + port_label_width, area.y, area.w - port_label_width, 0}, key), 10);
}

void cut_accuracy_bar(Canvas& canvas, Rect& area, const View& view, Port port, std::optional<double> accuracy) {
    const Palette& palette = canvas.palette;
    const bool running = view.run.plan().port == port;
    const TextStyle style = running ? canvas.note().in(palette.ink).bold() : canvas.note();
    Rect row = area.cut_top(18, 2);
    canvas.hit(row, Hit{{setting::port.to(port)}, running ? "The order in use." : "Click to use this order."});
    canvas.text(row.cut_left(14), running ? "▸" : "", style);
    canvas.text(row.cut_left(106), port == Port::Correct ? "Shard by shard" : "As one matrix", style);
    canvas.text(row.cut_right(52, 6), accuracy ? fmt::format("{:.1f}%", 100 * *accuracy) : "…", style.right());
    draw_share_bar(canvas, row.inset(0, 3), accuracy.value_or(0),
                   running ? palette.stream : palette.tint(palette.stream, 0.35F), 3);
}

void cut_port_scores(Canvas& canvas, Rect& area, const View& view) {
    const Finding<PortScores> found = score_ports(view);
    const PortScores* scores = found.value.get();
    const TaskPtr& task = view.run.source().task;
    if (!task || (found.current && scores->examples == 0)) {
        cut_paragraph(canvas, area,
                      {{"Largest logit gap between reading by shards and as one matrix: " +
                            (found.current ? number_text(scores->logit_gap, 2) + ". " : why_unmeasured(found) + " "),
                        canvas.body().bold()},
                       {"Measured on this prompt, since this model cannot be scored on a task.", canvas.note()}},
                      10);
        return;
    }
    cut_paragraph(
        canvas, area,
        {{fmt::format("Accuracy {}  ", task->accuracy_note), canvas.body().bold()},
         {found.current ? fmt::format("measured now, on the same {} both ways", counted(scores->examples, "example"))
                        : why_unmeasured(found),
          canvas.note()}},
        2);
    cut_accuracy_bar(canvas, area, view, Port::Correct, found.current ? std::optional(scores->correct) : std::nullopt);
    cut_accuracy_bar(canvas, area, view, Port::IgnoreShards,
                     found.current ? std::optional(scores->misread) : std::nullopt);
    area.cut_top(8);
}

}  // namespace

float draw_port(Canvas& canvas, Rect area, const View& view) {
    if (cut_refusal_of_variant(canvas, area, view)) return area.y;
    const float spare = area.h - (view.run.plan().devices == 1 ? 405 : 385);
    const float bar_height = std::clamp(spare * 0.42F, 24.0F, 84.0F);
    cut_chip_groups(
        canvas, area,
        {{"Read it", setting_chips(setting::port, view.run.plan().port,
                                   {{Port::Correct, "Shard by shard"}, {Port::IgnoreShards, "As one matrix"}})},
         device_chips(view.run)});
    const std::vector<MisreadRun> runs = landings(view);
    if (view.run.plan().devices == 1) {
        cut_port_setup(canvas, area, view);
    } else {
        cut_port_story(canvas, area, view, runs);
    }
    cut_port_layouts(canvas, area, view, runs, bar_height);
    cut_port_scores(canvas, area, view);
    cut_family_orders(canvas, area, view.run.source().model);
    return area.y;
}

}  // namespace blockscope
