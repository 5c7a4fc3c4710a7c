#include "engine/model/layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace blockscope {

Spec layer_spec(const Spec& model, Index layer) {
    Spec spec = model;
    spec.layers = spec.loops = 1;
    spec.prelude_layers = spec.coda_layers = 0;
    spec.full_layers = spec.dense_layers = {};
    spec.full_rotary.reset();
    spec.rewiring = {};

    if (model.rewiring.serial.contains(layer)) spec.block = Block::Serial;
    if (model.rewiring.parallel.contains(layer) && model.block == Block::Serial) spec.block = Block::ParallelTwoNorms;
    if (model.dense_layers.contains(layer)) spec.experts = {};
    if (!model.full_layers.contains(layer)) return spec;
    spec.window = 0;
    if (const auto& own = model.full_rotary) {
        spec.rotary_base = own->base;
        spec.rotary_fraction = own->fraction;
        spec.rotary_scaling = own->scaling;
    }
    return spec;
}

std::vector<LayerRun> layer_runs(const Spec& model, Stage stage) {
    const Range layers = model.layers_of(stage);
    std::vector<LayerRun> runs;
    for (Index layer = layers.first; layer < layers.end(); ++layer) {
        if (!model.rewiring.skipped.contains(layer)) runs.push_back({layer - layers.first});
        const Range twice = model.rewiring.twice.range_of(layer);
        for (Index each = twice.first; layer == twice.last() && each <= layer; ++each)
            runs.push_back({each - layers.first, true});
    }
    return runs;
}

std::vector<std::string> block_names(const Spec& model) {
    std::vector<std::string> all;
    const auto add = [&](Stage stage, const std::string& pass) {
        for (const LayerRun& run : layer_runs(model, stage))
            all.push_back(fmt::format("{}{}{}", pass, layer_name(stage, run.layer), run.again ? again_suffix : ""));
    };
    add(Stage::Prelude, "");
    for (Index pass = 1; pass <= model.loops; ++pass) add(Stage::Loop, fmt::format("pass{}.", pass));
    add(Stage::Coda, "");
    return all;
}

std::vector<LayerGroup> layer_groups(const Spec& model) {
    // Between two neighbouring edges all layers are alike.
    const Range looped = model.layers_of(Stage::Loop);
    std::set<Index> edges{looped.first, looped.end(), model.distinct_layers()};
    for (const LayerSet* set :
         {&model.full_layers, &model.dense_layers, &model.rewiring.parallel, &model.rewiring.serial}) {
        for (const Range& range : set->ranges()) edges.insert({range.first, range.end()});
    }
    std::vector<LayerGroup> groups;
    Index first = 0;
    for (const Index end : edges) {
        if (end == 0 || end > model.distinct_layers()) continue;
        const Range layers{first, end - first};
        const Spec spec = layer_spec(model, first);
        auto group = std::ranges::find(groups, spec, &LayerGroup::spec);
        if (group == groups.end()) group = groups.insert(group, {spec});
        group->stored += layers.size;
        group->skipped += model.rewiring.skipped.count(layers);
        Index& runs = looped.contains(first) ? group->looped : group->once;
        runs = checked_sum(runs, model.runs_of(layers));
        first = end;
    }
    return groups;
}

}  // namespace blockscope
