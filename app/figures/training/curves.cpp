#include "app/figures/training/curves.h"

#include <fmt/core.h>

#include <cmath>

#include "app/draw/chart/bar.h"
#include "app/draw/chart/chart.h"
#include "app/draw/chart/line_colour.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

ChartAxis step_axis(Index steps) {
    return {.title = "step", .max = static_cast<double>(steps), .integer = true, .format = [](double step) {
                return grouped(std::llround(step));
            }};
}

ChartAxis accuracy_axis() {
    return {.max = 1, .format = [](double share) { return fmt::format("{:.0f}%", 100 * share); }};
}

Chart chart_of_runs(const Palette& palette, const std::vector<const UserRun*>& runs, Index planned_steps,
                    double CurvePoint::*measure) {
    Chart chart;
    Index steps = runs.empty() ? planned_steps : 1;
    for (const UserRun* run : runs) {
        const bool last = run == runs.back();
        Series& series = chart.series.emplace_back(
            Series{fmt::format("run {}", run->number), run_colour(palette, *run, last), {}, last ? 2 : 1.3F});
        for (const CurvePoint& point : run->progress.curve)
            series.points.push_back({static_cast<double>(point.step), point.*measure});
        steps = std::max(steps, run->progress.active() ? run->setup.recipe.steps : run->progress.step);
    }
    chart.x = step_axis(steps);
    return chart;
}

void add_guessing_level(Chart& chart, const Palette& palette, double level) {
    Series line{"guessing", palette.faint_ink, {{0, level}, {chart.x.max, level}}, 1, true};
    line.name = "With every token equally likely";
    chart.series.insert(chart.series.begin(), std::move(line));
}

void draw_titled_chart(Canvas& canvas, Rect area, const Chart& chart, std::string_view title, std::string_view unit,
                       std::string help) {
    Rect header = area.cut_top(18, 2);
    canvas.tip(header, std::move(help));
    header.cut_left(canvas.text(header, title, canvas.body().bold()), 8);
    canvas.text(header, unit, canvas.tick());
    draw_chart(canvas, area, chart);
}

}  // namespace

Colour run_colour(const Palette& palette, const UserRun& run, bool latest) {
    return latest ? palette.ink : compared_line_colour(palette, run.number - 1);
}

void draw_curves(Canvas& canvas, Rect area, const std::vector<const UserRun*>& runs, Index planned_steps,
                 const Task* task) {
    Chart loss = chart_of_runs(canvas.palette, runs, planned_steps, &CurvePoint::loss);
    // One runaway run would flatten all the others.
    double highest = 0;
    for (const UserRun* run : runs) {
        if (run->progress.state == TrainingProgress::State::Diverged && run != runs.back()) continue;
        for (const CurvePoint& point : run->progress.curve)
            highest = std::isfinite(point.loss) ? std::max(highest, point.loss) : highest;
    }
    for (Series& series : loss.series)
        std::erase_if(series.points, [&](const ChartPoint& at) { return at.y > highest; });
    Chart accuracy = chart_of_runs(canvas.palette, runs, planned_steps, &CurvePoint::accuracy);
    accuracy.y = accuracy_axis();
    if (task != nullptr) {
        const auto tokens = static_cast<double>(task->spec.vocabulary);
        add_guessing_level(loss, canvas.palette, std::log(tokens));
        loss.y.max = 1.08 * std::max(highest, std::log(tokens));
        if (task->scoring == Scoring::LastToken || task->scoring == Scoring::EachToken)
            add_guessing_level(accuracy, canvas.palette, 1 / tokens);
    }

    const Rect first = area.w > 560 ? area.cut_left(area.w / 2 - 10, 20) : area.cut_top(area.h / 2 - 4, 8);
    draw_titled_chart(
        canvas, first, loss, "Loss", "on the training batches, in nats",
        "Cross-entropy: minus the logarithm of the probability that the model gives the right token. Each "
        "point is the mean over the steps since the one before.");
    if (task != nullptr && !task->skills.empty()) {
        if (!runs.empty())
            accuracy.series = accuracy_chart(canvas.palette, *task, runs.back()->progress.curve, 1).series;
        return draw_titled_chart(
            canvas, area, accuracy, "Accuracy of each skill", "in the latest run, on the training batches",
            "The share of each skill's questions that the model gets right before it learns from them. The final "
            "scores are measured on combinations of words that training never had.");
    }
    const bool last_only = task != nullptr && task->scoring == Scoring::LastToken;
    draw_titled_chart(canvas, area, accuracy, "Accuracy",
                      (last_only ? task->accuracy_note + ", " : "") + "on the training batches",
                      "The share of each batch that the model gets right before it learns from it. The final score is "
                      "measured on fresh examples.");
}

Chart accuracy_chart(const Palette& palette, const Task& task, const std::vector<CurvePoint>& curve, Index steps) {
    Chart chart{step_axis(steps), accuracy_axis()};
    const bool whole = task.skills.empty();
    for (std::size_t skill = 0; skill < (whole ? 1 : task.skills.size()); ++skill) {
        Series& series = chart.series.emplace_back(
            Series{whole ? "accuracy" : task.skills[skill].name, compared_line_colour(palette, skill)});
        for (const CurvePoint& point : curve)
            series.points.push_back({static_cast<double>(point.step), whole ? point.accuracy : point.skills.at(skill)});
    }
    return chart;
}

void draw_progress_bar(Canvas& canvas, Rect row, double share) {
    draw_share_bar(canvas, row.inset(0, row.h / 2 - 3), share, canvas.palette.ink, 3);
}

}  // namespace blockscope
