#include <fmt/core.h>

#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/session/cost/costing.h"
#include "engine/base/text.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

void print_cost_formula(const Formula& formula) {
    if (formula.terms.empty()) return fmt::print("{:<16} = 0\n", formula.name);
    fmt::print("{:<16} = {}\n{:<16} = {} = {}\n", formula.name, formula.with_symbols(), "", formula.with_numbers(),
               grouped(formula.result));
}

void print_cost_report(const CostReport& report) {
    const Cost& cost = report.cost;
    fmt::print("{}\n{}\nDecoding token {}, with a {}-bit cache.\n\n", report.model.title, shape_text(report.query),
               grouped(report.query.context), report.query.cache_bits);
    const auto row = [](std::string_view label, Index exact, std::string (*rounded)(double)) {
        fmt::print("{:<18}{:>26}   {}\n", label, grouped(exact), rounded(static_cast<double>(exact)));
    };
    row("parameters", cost.parameters, format_count);
    if (cost.active_parameters != cost.parameters) row("active parameters", cost.active_parameters, format_count);
    row("decode FLOPs", cost.decode_flops, format_flops);
    row("cache bytes", cost.cache_bytes, format_bytes);
    row("peak cache bytes", cost.peak_cache_bytes, format_bytes);

    fmt::print("\n");
    const CostFormulas& formulas = report.formulas;
    print_cost_formula(formulas.parameters);
    for (const Formula& definition : formulas.definitions) print_cost_formula(definition);
    print_cost_formula(formulas.decode_flops);
    print_cost_formula(formulas.cache_bytes);
    if (cost.peak_cache_bytes != cost.cache_bytes) print_cost_formula(formulas.peak_cache_bytes);

    fmt::print("\n{:<28}{:>20}{:>26}\n", "part", "parameters", "decode FLOPs");
    for (const PartCost& part : cost.parts)
        fmt::print("{:<28}{:>20}{:>26}\n", name_of(part.part), grouped(part.parameters), grouped(part.decode_flops));
    if (!report.notes.empty()) fmt::print("\n{}\n", joined(report.notes, "\n"));
}

Json cost_as_json(const CostReport& report) {
    const Cost& cost = report.cost;
    Json parts = Json::array();
    for (const PartCost& part : cost.parts) {
        parts.push_back(
            {{"part", name_of(part.part)}, {"parameters", part.parameters}, {"decode_flops", part.decode_flops}});
    }
    return {{"model", report.model.title},
            {"context", report.query.context},
            {"cache_bits", report.query.cache_bits},
            {"parameters", cost.parameters},
            {"active_parameters", cost.active_parameters},
            {"decode_flops", cost.decode_flops},
            {"cache_bytes", cost.cache_bytes},
            {"peak_cache_bytes", cost.peak_cache_bytes},
            {"parts", parts},
            {"notes", report.notes}};
}

class CostCommand final : public Command {
public:
    CostCommand() {
        name = "cost";
        summary = "Counts a model's parameters, decode FLOPs and cache bytes, without its weights.";
        example = "blockscope cost --model ouro-2.6b --set loops=4 --context 8192";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.integer("--context", context_, 1, "The number of the token being decoded", true);
        arguments.integer("--cache-bits", cache_bits_, 1, "Bits for each cached value, up to 64; 16 by default");
        arguments.json(json_);
    }

    int run() override {
        const Scene scene = scene_.scene();
        const CostReport report =
            cost_report(costed_model(scene), scene, context_.value_or(1), cache_bits_.value_or(16));
        if (!costing_key(scene).empty()) {
            fmt::print(stderr,
                       "blockscope: note: settings that begin with cost_ belong to the Cost panel, and are "
                       "not used here.\n");
        }
        json_ ? print_json(cost_as_json(report)) : print_cost_report(report);
        return 0;
    }

private:
    SceneArguments scene_;
    std::optional<Index> context_;
    std::optional<Index> cache_bits_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> cost_command() {
    return std::make_unique<CostCommand>();
}

}  // namespace blockscope
