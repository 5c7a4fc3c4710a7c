#include <numeric>

#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/cli/json_output.h"
#include "app/session/runs/focus.h"
#include "app/session/runs/stepping.h"
#include "app/session/runs/tensor_rows.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void print_likeliest(const Run& run) {
    const std::span<const float> logits = run.inference.logits();
    const std::vector<float> chances = sampling_chances(logits, run.request.setup.sampling);
    std::vector<Index> ids(logits.size());
    std::iota(ids.begin(), ids.end(), 0);
    std::stable_sort(ids.begin(), ids.end(), [&](Index a, Index b) { return logits[a] > logits[b]; });
    ids.resize(std::min<std::size_t>(ids.size(), 5));
    fmt::print("likeliest    id     logit  probability  token\n");
    for (const Index id : ids) fmt::print("{:>15} {:>9.4f} {:>12.4f}  {}\n", id, logits[id], chances[id], run.word(id));
}

void print_tensors(const Json& tensors, std::string_view heading) {
    for (const auto& [tensor, rows] : tensors.items()) {
        fmt::print("\n{}{}\n", heading, tensor);
        for (const Json& row : rows) {
            for (const Json& value : row)
                fmt::print(fmt::runtime(heading.empty() ? "{:>9.4f} " : "{:>10.3e} "), value.get<double>());
            fmt::print("\n");
        }
    }
}

void print_evaluation(const Run& run, const Json& result) {
    fmt::print("model        {} ({})\n", run.source().title, lower_case(provenance_of(run).label));
    fmt::print("prompt       {}\nids          {}\n", run.source().model.vocabulary.decode(run.request.prompt),
               result["ids"].dump());
    if (!result["generated"].empty())
        fmt::print("generated    {}\ntext         {}\n", result["generated"].dump(), result["text"].get<std::string>());
    fmt::print("parameters   {}\ncache        {} bytes\nall-reduces  {} in a forward pass\n",
               grouped(result["parameters"]), grouped(result["cache_bytes"]), result["all_reduces"].dump());
    print_likeliest(run);
    print_tensors(result["tensors"], "");
    if (!result.contains("loss")) return;
    fmt::print("\nloss         {:.6f}\n", result["loss"].get<double>());
    print_tensors(result["gradients"], "gradient of ");
}

/// From a run of the prompt alone.
void add_gradients(Json& result, Library& library, const Scene& scene, const std::vector<std::string>& tensors) {
    const RunPtr run = finish_on_all_cores(
        execute(prepare(library, scene.with({setting::backward.to(true), setting::compare.reset()}))));
    const Graph& graph = run->graph();
    const BackwardRecord& backward = graph.backward.value();
    result["loss"] = run->trace()[backward.loss].at({});
    for (const std::string& tensor : tensors) {
        const NodeId id = tensor_named(graph, 0, tensor);
        if (graph[id].is_backward())
            throw InputError(fmt::format("{} is not of the forward pass, so it has no gradient.", tensor));
        if (backward.gradient_of[id] == no_node)
            throw InputError(
                fmt::format("{} has no gradient: the loss is not computed from it in a way that has a slope.", tensor));
        result["gradients"][tensor] = tensor_rows(*run, graph[backward.gradient_of[id]].name);
    }
}

class EvalCommand final : public Command {
public:
    EvalCommand() {
        name = "eval";
        summary = "Runs a model, and decodes through the cache: greedily, unless a temperature is set.";
        example =
            "blockscope eval --model random --set block=parallel --ids 5,31,7 --generate 3 --tensor "
            "pass1.layer1.ffn.out --json";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.integer("--generate", generate_, 0, "Decodes this many tokens, or up to the model's end token");
        arguments.list("--tensor", tensors_, "Also prints this tensor, a row per token; may be repeated");
        arguments.list("--gradient", gradients_,
                       "Also prints the prompt's loss, and its gradient for these tensors or weights", true);
        arguments.json(json_);
    }

    int run() override {
        Scene scene = scene_.scene();
        if (generate_) scene.set(setting::generate.to(std::max<Index>(*generate_, 1)));
        refuse_before_loading(scene);
        Library library;
        const RunPtr run = finish_on_all_cores(execute(prepare(library, scene)));
        check_references(*run, scene);

        const Graph& graph = run->graph();
        const std::vector<Index> generated =
            generate_.value_or(scene.has(setting::generate) ? 1 : 0) > 0 ? run->chosen : std::vector<Index>{};
        Json result{{"ids", run->request.prompt},
                    {"generated", generated},
                    {"text", run->source().model.vocabulary.decode(generated)},
                    {"logits", run->inference.logits()},
                    {"probabilities", sampling_chances(run->inference.logits(), run->request.setup.sampling)},
                    {"parameters", count_parameters(run->spec())},
                    {"cache_bytes", graph.cached_values(run->request.calls - 1) * Index{sizeof(float)}},
                    {"all_reduces", graph.count(graph.calls.back().nodes, Part::AllReduce)},
                    {"tensors", Json::object()}};
        for (const std::string& tensor : tensors_) result["tensors"][tensor] = tensor_rows(*run, tensor);
        if (!gradients_.empty()) add_gradients(result, library, scene, gradients_);
        if (!run->altered.empty()) fmt::print(stderr, "blockscope: note: {}\n", provenance_of(*run).detail);
        json_ ? print_json(result) : print_evaluation(*run, result);
        return 0;
    }

private:
    SceneArguments scene_;
    std::optional<Index> generate_;
    std::vector<std::string> tensors_;
    std::vector<std::string> gradients_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> eval_command() {
    return std::make_unique<EvalCommand>();
}

}  // namespace blockscope
