#include "engine/train/experiment_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/base/text.h"
#include "engine/formats/json_value.h"
#include "engine/text/plain_text.h"

namespace blockscope {
namespace {

constexpr Index result_format_version = 1;

std::vector<Index> read_seeds(const JsonValue& list) {
    std::vector<Index> seeds;
    for (const JsonValue& seed : list.items()) seeds.push_back(seed.integer());
    return seeds;
}

Index read_result_count(const JsonValue& value) {
    if (value.integer() < 0) value.refuse("must be 0 or more.");
    return value.integer();
}

ResultPoint read_result_point(const JsonValue& json) {
    ResultPoint point{.series = json.at("series").text(),
                      .x = json.at("x").text(),
                      .parameters = read_result_count(json.at("parameters")),
                      .decode_flops = read_result_count(json.at("decode_flops")),
                      .cache_bytes = read_result_count(json.at("cache_bytes")),
                      .seeds = read_seeds(json.at("seeds")),
                      .diverged_seeds = read_seeds(json.at("diverged_seeds"))};
    for (const JsonValue& accuracy : json.at("accuracies").items()) {
        if (accuracy.real() < 0 || accuracy.real() > 1) accuracy.refuse("must be from 0 to 1.");
        point.accuracies.push_back(accuracy.real());
    }
    if (point.accuracies.size() != point.seeds.size())
        json.at("accuracies").refuse("must hold one number for each seed.");
    return point;
}

}  // namespace

std::string write_experiment_result(const ExperimentResult& result) {
    std::vector<std::string> points;
    for (const ResultPoint& point : result.points) {
        points.push_back(fmt::format(
            R"(    {{"series": {}, "x": {}, "parameters": {}, "decode_flops": {}, "cache_bytes": {},
     "seeds": [{}], "accuracies": [{}], "diverged_seeds": [{}]}})",
            json_string(point.series), json_string(point.x), point.parameters, point.decode_flops, point.cache_bytes,
            fmt::join(point.seeds, ", "), fmt::join(point.accuracies, ", "), fmt::join(point.diverged_seeds, ", ")));
    }
    return fmt::format(R"({{
  "version": {},
  "experiment": {},
  "method": {},
  "runs_done": {},
  "runs": {},
  "points": [
{}
  ]
}}
)",
                       result_format_version, json_string(result.name), json_string(result.method), result.runs_done,
                       result.runs, joined(points, ",\n"));
}

ExperimentResult read_experiment_result(std::string_view json, std::string_view file) {
    const JsonValue root = JsonValue::parse(decode_text(json, file), file);
    if (root.at("version").integer() != result_format_version) {
        root.at("version").refuse(fmt::format("this program reads version {}.", result_format_version));
    }
    ExperimentResult result{root.at("experiment").text(),
                            root.at("method").text(),
                            {},
                            read_result_count(root.at("runs_done")),
                            read_result_count(root.at("runs"))};
    if (result.runs_done > result.runs) root.at("runs_done").refuse("cannot be more than runs.");
    for (const JsonValue& point : root.at("points").items()) result.points.push_back(read_result_point(point));
    return result;
}

}  // namespace blockscope
