#include "app/session/training/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "engine/base/text.h"

namespace blockscope {
namespace {

using Points = std::vector<const ResultPoint*>;

std::vector<std::string> distinct_in(const ExperimentResult& result, std::string ResultPoint::*field) {
    std::vector<std::string> values;
    for (const ResultPoint& point : result.points) {
        if (std::ranges::find(values, point.*field) == values.end()) values.push_back(point.*field);
    }
    return values;
}

bool has_scores(const ResultPoint* point) {
    return point != nullptr && !point->accuracies.empty();
}

double mean_percent(const ResultPoint* point) {
    return 100 * spread_of(*point).mean;
}

std::string as_sentence(std::string text) {
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
}

/// "at 3 and 4 layers", "at width 16"
std::string at_places(const Experiment& experiment, const std::vector<std::string>& places) {
    const std::string& label = experiment.x_label;
    if (!label.starts_with("layers")) return fmt::format("at {} {}", label, listed(places, "and"));
    return fmt::format("at {} {}", listed(places, "and"), places == std::vector<std::string>{"1"} ? "layer" : "layers");
}

std::string cost_comparison(const Experiment& experiment, const ResultPoint& a, const ResultPoint& b) {
    const bool same_work = a.decode_flops == b.decode_flops && a.cache_bytes == b.cache_bytes;
    return as_sentence(fmt::format("{} the two take {} FLOPs and cache, with {} parameters ({}) against {} ({}).",
                                   at_places(experiment, {a.x}), same_work ? "the same" : "different",
                                   grouped(a.parameters), a.series, grouped(b.parameters), b.series));
}

/// For two series of models that were each scored as they were trained.
std::vector<std::string> rival_findings(const Experiment& experiment, const ExperimentResult& result) {
    const std::vector<std::string> series = series_of(result);
    if (series.size() != 2) return {};
    std::array<std::vector<std::string>, 2> ahead;
    std::vector<std::string> compared;
    std::vector<std::string> overlapping;
    std::vector<std::pair<const ResultPoint*, const ResultPoint*>> pairs;
    bool several_seeds = true;
    for (const std::string& place : places_of(result)) {
        const ResultPoint* a = point_at(result, series[0], place);
        const ResultPoint* b = point_at(result, series[1], place);
        // One model can stand in both series.
        if (!has_scores(a) || !has_scores(b) || (a->accuracies == b->accuracies && a->parameters == b->parameters))
            continue;
        pairs.emplace_back(a, b);
        compared.push_back(place);
        const Spread first = spread_of(*a);
        const Spread second = spread_of(*b);
        if (first.mean != second.mean) ahead.at(first.mean > second.mean ? 0 : 1).push_back(place);
        if (first.lowest <= second.highest && second.lowest <= first.highest) overlapping.push_back(place);
        several_seeds = several_seeds && a->seeds.size() > 1 && b->seeds.size() > 1;
    }
    if (pairs.empty()) return {};

    std::vector<std::string> findings;
    for (std::size_t i = 0; i < 2; ++i) {
        if (!ahead.at(i).empty())
            findings.push_back(
                fmt::format("The mean is higher for “{}” {}.", series[i], at_places(experiment, ahead.at(i))));
    }
    const auto norms_between_passes = [](const ExperimentRun& run) {
        return run.setup.spec.norm_between_passes && run.setup.spec.loops > 1;
    };
    const auto runs_once = [](const ExperimentRun& run) { return run.setup.spec.loops == 1; };
    if (std::ranges::any_of(experiment.runs, norms_between_passes) && std::ranges::any_of(experiment.runs, runs_once))
        findings.emplace_back("Only the looped models have a norm between passes, which may explain some of the gap.");
    if (!overlapping.empty()) {
        findings.push_back(fmt::format("The seeds overlap {}, so these few runs do not settle the order there.",
                                       at_places(experiment, overlapping)));
    } else {
        findings.emplace_back(several_seeds ? "The seeds of the two do not overlap anywhere."
                                            : "A single seed says little: seeds can differ widely.");
    }
    if (pairs.size() > 1) {
        std::vector<std::string> gaps;
        gaps.reserve(pairs.size());
        for (const auto& [a, b] : pairs)
            gaps.push_back(fmt::format("{:.0f}", std::abs(mean_percent(a) - mean_percent(b))));
        findings.push_back(fmt::format("The means lie about {} percentage points apart {}.", listed(gaps, "and"),
                                       at_places(experiment, compared)));
    }
    findings.push_back(cost_comparison(experiment, *pairs.back().first, *pairs.back().second));
    return findings;
}

/// "17% to 34%"
std::string range_of_means(const Points& points) {
    const auto [lowest, highest] = std::ranges::minmax(points, {}, mean_percent);
    const std::string low = fmt::format("{:.0f}%", mean_percent(lowest));
    const std::string high = fmt::format("{:.0f}%", mean_percent(highest));
    return low == high ? low : low + " to " + high;
}

/// For one model that is scored as it was trained and in other ways. Empty before its first seed has finished.
std::string variation_finding(const ExperimentRun& run, const ExperimentResult& result) {
    const ResultPoint* trained = nullptr;
    Points fewer;
    Points more;
    Points shared;
    for (const Measurement& each : run.measurements) {
        const ResultPoint* point = point_at(result, each.series, each.x);
        if (!has_scores(point)) return {};
        if (each.spec.loops != run.setup.spec.loops) {
            (each.spec.loops < run.setup.spec.loops ? fewer : more).push_back(point);
        } else if (each.plan != run.setup.plan) {
            shared.push_back(point);
        } else {
            trained = point;
        }
    }
    if (trained == nullptr) return {};

    std::string text = fmt::format("{}: the mean is {:.0f}% as trained", trained->series, mean_percent(trained));
    if (!fewer.empty()) text += fmt::format(", {} with fewer loops", range_of_means(fewer));
    if (!more.empty()) {
        Index holding = 0;
        for (std::size_t seed = 0; seed < trained->seeds.size(); ++seed)
            holding += more.back()->accuracies[seed] >= trained->accuracies[seed] - 0.01 ? 1 : 0;
        const std::string seeds =
            holding == 0 ? "no seed" : fmt::format("{} of {}", holding, counted(std::ssize(trained->seeds), "seed"));
        text += fmt::format(" and {} with more. At {} loops, {} {} trained score to within a point",
                            range_of_means(more), more.back()->x, seeds, holding > 1 ? "keep their" : "keeps its");
    }
    if (!shared.empty()) {
        const ResultPoint* best = std::ranges::max(shared, {}, mean_percent);
        text += fmt::format(" and {} with a shared cache, which is 1/{} of the size", range_of_means(shared),
                            trained->cache_bytes / best->cache_bytes);
        const bool clear = std::ranges::all_of(shared, [&](const ResultPoint* other) {
            return other == best || spread_of(*other).highest < spread_of(*best).lowest;
        });
        text += clear ? fmt::format(". Of the shared ones, “{}” does best", best->x)
                      : std::string(". The seeds overlap, so no shared policy is clearly best");
    }
    return as_sentence(text + ".");
}

}  // namespace

std::vector<std::string> series_of(const ExperimentResult& result) {
    return distinct_in(result, &ResultPoint::series);
}

std::vector<std::string> places_of(const ExperimentResult& result) {
    return distinct_in(result, &ResultPoint::x);
}

const ResultPoint* point_at(const ExperimentResult& result, const std::string& series, const std::string& place) {
    const auto found = std::ranges::find_if(
        result.points, [&](const ResultPoint& point) { return point.series == series && point.x == place; });
    return found == result.points.end() ? nullptr : &*found;
}

std::vector<std::string> findings_of(const Experiment& experiment, const ExperimentResult& result) {
    const bool varies_one_model =
        std::ranges::all_of(experiment.runs, [](const ExperimentRun& run) { return run.measurements.size() > 1; });
    std::vector<std::string> findings;
    if (varies_one_model) {
        for (const ExperimentRun& run : experiment.runs) findings.push_back(variation_finding(run, result));
        std::erase(findings, "");
    } else {
        findings = rival_findings(experiment, result);
    }
    for (const ResultPoint& point : result.points) {
        if (!point.diverged_seeds.empty())
            findings.push_back(fmt::format("For “{}” at {}, {} diverged.", point.series, point.x,
                                           counted(std::ssize(point.diverged_seeds), "seed")));
    }
    return findings;
}

}  // namespace blockscope
