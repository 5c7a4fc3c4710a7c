#include "app/course/worksheet/paper_figures.h"

#include <fmt/core.h>

#include <cmath>

#include "app/course/format/tensor_names.h"
#include "app/draw/export/svg.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/figures/registry/figure.h"
#include "app/session/runs/narration.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The text width of A4, in CSS pixels.
constexpr float paper_width = 640;
constexpr float tallest_on_paper = 4000;

Canvas paper_canvas(const Fonts& fonts) {
    return {fonts, palette_of(Theme::Light), {0, 0, 2 * paper_width, tallest_on_paper}};
}

/// Empty cells take a pencil better than a heat map does.
void rule_grid(Canvas& canvas, Rect grid, Index rows, Index columns) {
    const auto rule_every = [](float length, Index count, const auto& draw) {
        const float pitch = length / static_cast<float>(count);
        const auto stride = static_cast<Index>(std::ceil(3 / pitch));
        for (Index i = stride; i < count; i += stride) draw(pitch * static_cast<float>(i));
    };
    const Colour ink = canvas.palette.faint_ink;
    rule_every(grid.w, columns, [&](float x) {
        canvas.line({{grid.x + x, grid.y}, {grid.x + x, grid.bottom()}}, ink, 0.7F);
    });
    rule_every(grid.h, rows, [&](float y) {
        canvas.line({{grid.x, grid.y + y}, {grid.right(), grid.y + y}}, ink, 0.7F);
    });
    canvas.outline(grid, canvas.palette.ink, 1.2F);
}

void number_columns(Canvas& canvas, Rect grid, const Dim& columns) {
    const float pitch = grid.w / static_cast<float>(columns.size);
    const Index first = columns.first + (columns.axis == Axis::Key ? 1 : 0);
    const TextStyle style = canvas.tick().sized(10).centred();
    const auto every =
        static_cast<Index>(std::ceil((canvas.width(std::to_string(first + columns.size), style) + 1) / pitch));
    for (Index column = 0; column < columns.size; column += every) {
        canvas.text(Point{grid.x + (static_cast<float>(column) + 0.5F) * pitch, grid.bottom() + 9},
                    std::to_string(first + column), style);
    }
}

PaperFigure columns_to_mark(const Question& question, const Fonts& fonts, bool solved) {
    const Exercise& exercise = *question.exercise;
    const Run& run = question.scope.run();
    const NodeId id = lesson_tensor(run.graph(), question.scope.focus().call, question.scope.plain(exercise.matrix));
    const Shape& shape = run.graph()[id].shape;
    const auto columns = static_cast<float>(shape.columns.size);
    const auto rows = static_cast<float>(shape.rows.size);
    const float pitch = std::min(34.0F, (paper_width - 8) / columns);
    const Rect grid{4, 24, pitch * columns, std::min(96.0F, 14 * rows)};

    Canvas canvas = paper_canvas(fonts);
    const std::vector<Range> ranges = solved ? question.scope.evaluate(exercise.answer).ranges() : std::vector<Range>{};
    rule_grid(canvas, grid, shape.rows.size, shape.columns.size);
    number_columns(canvas, grid, {Axis::Column, shape.columns.size});
    for (Index owner = 0; owner < std::ssize(ranges); ++owner) {
        const Rect band = Rect{grid.x + static_cast<float>(ranges[owner].first) * pitch, 3,
                               static_cast<float>(ranges[owner].size) * pitch, 18}
                              .inset(1, 0);
        canvas.fill(band, canvas.palette.tint(canvas.palette.head(owner), 0.4F), 4);
        canvas.outline({band.x, grid.y, band.w, grid.h}, canvas.palette.head(owner), 2.5F, 2);
        if (ranges.size() == 1) continue;
        canvas.text(band, fmt::format("{}{}", band.w > 60 ? exercise.owner + " " : "", owner + 1),
                    canvas.body().sized(11).bold().centred());
    }
    return {fmt::format("{}, {}. Columns count from 0.", title_of(run, id), shape_text(shape)),
            to_svg(canvas.drawing, {grid.right() + 4, grid.bottom() + 18}, canvas.palette.card, fonts)};
}

PaperFigure cells_to_mark(const Question& question, const CellRef& answer, const Fonts& fonts, bool solved) {
    const Run& run = question.scope.run();
    const Shape& shape = run.graph()[answer.node].shape;
    const Focus focus = [&] {
        Focus unchosen = question.scope.focus();
        unchosen.token = -1;
        return unchosen;
    }();
    const View view{question.scene, run, focus};
    Canvas canvas = paper_canvas(fonts);
    const float labels = row_label_width(canvas, view, shape.rows) + 4;
    const Point cell{std::min(30.0F, (paper_width - labels - 4) / static_cast<float>(shape.columns.size)),
                     std::min(22.0F, 400 / static_cast<float>(shape.rows.size))};
    const float top = shape.planes.size > 1 ? 20 : 4;
    Rect grid{labels, top, cell.x * static_cast<float>(shape.columns.size),
              cell.y * static_cast<float>(shape.rows.size)};
    float right = 0;
    for (Index plane = 0; plane < shape.planes.size; ++plane) {
        if (plane > 0) grid.x += grid.w + labels + 16;
        if (plane > 0 && grid.right() > paper_width) grid = {labels, grid.bottom() + top + 24, grid.w, grid.h};
        right = std::max(right, grid.right());
        if (shape.planes.size > 1)
            canvas.text(Point{grid.x, grid.y - 10}, fmt::format("head {}", plane + 1), canvas.body().sized(11).bold());
        rule_grid(canvas, grid, shape.rows.size, shape.columns.size);
        label_rows(canvas, grid, view, shape.rows, labels);
        number_columns(canvas, grid, shape.columns);
        if (!solved || plane != answer.cell.plane) continue;
        canvas.dot({grid.x + (static_cast<float>(answer.cell.column) + 0.5F) * cell.x,
                    grid.y + (static_cast<float>(answer.cell.row) + 0.5F) * cell.y},
                   6, canvas.palette.ink);
    }
    return {fmt::format("{}: {}", title_of(run, answer.node), axes_text(shape.rows, shape.columns)),
            to_svg(canvas.drawing, {right + 4, grid.bottom() + 18}, canvas.palette.card, fonts)};
}

/// The panel as the learner has it in the window before answering.
PaperFigure panel_on_paper(const Question& question, const Figure& figure, const Fonts& fonts) {
    const RunPtr run = question.scope.runner().run(question.scene);
    const Focus focus = focus_of(*run, question.scene);
    Canvas canvas = paper_canvas(fonts);
    const Rect area{6, 6, 800, figure.id == "dataflow" ? 420.0F : 320.0F};
    const float bottom = figure.draw(canvas, area, {question.scene, *run, focus});
    return {figure.title, to_svg(canvas.drawing, {area.right() + 6, std::min(bottom + 6, tallest_on_paper)},
                                 canvas.palette.card, fonts)};
}

}  // namespace

std::vector<PaperFigure> paper_figures(const Question& question, std::string_view lead_in, const Fonts& fonts,
                                       bool solved) {
    const Exercise& exercise = *question.exercise;
    if (exercise.kind == ExerciseKind::Columns && !exercise.matrix.empty())
        return {columns_to_mark(question, fonts, solved)};
    if (exercise.kind == ExerciseKind::Click) {
        const std::optional<CellRef> cell = cell_at(question.scope.run().graph(), question.scope.focus().call,
                                                    question.scope.evaluate(exercise.answer).text());
        if (cell) return {cells_to_mark(question, *cell, fonts, solved)};
    }
    if (solved) return {};
    if (exercise.kind != ExerciseKind::Fault) {
        // The diagram would show the order.
        if (exercise.kind == ExerciseKind::Order) return {};
        const std::string words = lower_case(lead_in) + lower_case(exercise.question.text);
        if (exercise.kind != ExerciseKind::Click && words.find("diagram") == std::string::npos) return {};
        return {panel_on_paper(question, figure_named("dataflow"), fonts)};
    }
    std::vector<PaperFigure> figures;
    for (const std::vector<std::string>& column : exercise.backdrop.panel_columns()) {
        for (const Figure& figure : all_figures()) {
            if (std::find(column.begin(), column.end(), figure.id) != column.end())
                figures.push_back(panel_on_paper(question, figure, fonts));
        }
    }
    return figures;
}

}  // namespace blockscope
