#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/cli/json_output.h"
#include "app/session/analyses/sweep_map.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "engine/interpret/logit_lens.h"

namespace blockscope {
namespace {

std::string attributed_name(const Run& run, const Attribution& part) {
    using Writer = Contribution::Writer;
    if (part.block < 0)
        return part.writer == Writer::Biases ? "biases" : part.writer == Writer::Edits ? "edits" : "embed";
    const std::string& block = run.graph().calls.front().blocks[part.block].name;
    return part.head < 0 ? block + ".ffn" : fmt::format("{}.attn.head{}", block, part.head + 1);
}

Json attribution_json(const Run& run, const Metric& metric) {
    Json parts = Json::array();
    for (const Attribution& part :
         finish_on_all_cores(attribute(run.inference, 0, std::ssize(run.request.prompt) - 1, metric)))
        parts.push_back({{"part", attributed_name(run, part)}, {"value", part.value}});
    return parts;
}

Json lens_json(const Run& run) {
    Json layers = Json::array();
    for (const auto& readings :
         finish_on_all_cores(lens_grid(run.graph(), run.trace(), {0, std::ssize(run.request.prompt)}, 0))) {
        Json& row = layers.emplace_back(Json::array());
        for (const LensReading& reading : readings) row.push_back(reading.likeliest);
    }
    return layers;
}

Json sweep_json(const Run& run, const Inference* source, Site::Kind kind, const Metric& metric) {
    const std::vector<Site> sites = sites_to_sweep(run.request, kind);
    const Index columns = std::ssize(sites) / run.spec().executed_layers();
    Json layers = Json::array();
    for (auto first = sites.begin(); first != sites.end(); first += columns)
        layers.push_back(finish_on_all_cores(sweep(run.inference, source, {first, first + columns}, metric)));
    return layers;
}

void print_sweep(const Run& run, std::string_view title, const Json& layers) {
    fmt::print("\n{}\n", title);
    for (std::size_t block = 0; block < layers.size(); ++block) {
        fmt::print("{:<16}", run.graph().calls.front().blocks[block].name);
        for (const Json& value : layers[block]) fmt::print("{:>8.3f}", value.get<double>());
        fmt::print("\n");
    }
}

void print_explanation(const Run& run, const Metric& metric, const Json& result) {
    fmt::print("metric         {:.4f}: the logit of {} minus {}\n", result["metric"].get<double>(),
               run.word(metric.answer), metric.against ? "that of " + run.word(*metric.against) : "the mean logit");
    if (result.contains("source_metric")) fmt::print("source metric  {:.4f}\n", result["source_metric"].get<double>());
    fmt::print("\nwhat each part adds to it\n");
    for (const Json& part : result["attribution"])
        fmt::print("{:<28}{:>9.4f}\n", part["part"].get<std::string>(), part["value"].get<double>());
    fmt::print("\nthe likeliest next token after each layer, at each token\n");
    for (std::size_t block = 0; block < result["lens"].size(); ++block) {
        std::vector<std::string> words;
        for (const Json& id : result["lens"][block]) words.push_back(run.word(id));
        fmt::print("{:<16}{}\n", run.graph().calls.front().blocks[block].name, joined(words, " | "));
    }
    if (result.contains("ablation")) print_sweep(run, "the metric with each head muted", result["ablation"]["heads"]);
    if (!result.contains("patching")) return;
    print_sweep(run, "the metric with each token's stream taken from the source", result["patching"]["resid_pre"]);
    print_sweep(run, "the metric with each head taken from the source", result["patching"]["heads"]);
}

class ExplainCommand final : public Command {
public:
    ExplainCommand() {
        name = "explain";
        summary = "Asks why a model gives an answer after the prompt: attribution, the logit lens and patching.";
        example = "blockscope explain --model cups-4 --ids 4,5,2 --answer 1 --against 3 --source-ids 4,5,0 --json";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.integer("--answer", answer_, 0, "The id of the token to explain", true);
        arguments.integer("--against", against_, 0, "Measures its logit from this token's, and not from the mean");
        arguments.text("--source-ids", source_ids_, "Also patches from the run of this prompt, such as 5,31,7");
        arguments.text("--source-prompt", source_prompt_, "The same, as text");
        arguments.flag("--ablate", ablate_, "Also mutes each head in turn");
        arguments.json(json_);
    }

    int run() override {
        const Scene scene = requested();
        refuse_before_loading(scene);
        Library library;
        const Request request = prepare(library, scene);
        const std::vector<Index> source_ids = source_prompt_ids(*request.source, scene);
        const Metric metric{answer_.value(), scene.get(setting::against)};
        refuse_early(request, metric, source_ids);
        const RunPtr run = finish_on_all_cores(execute(request));

        Json result{{"metric", metric.of(run->inference.logits())},
                    {"attribution", attribution_json(*run, metric)},
                    {"lens", lens_json(*run)}};
        if (!source_ids.empty()) {
            Inference source(run->spec(), run->plan(), run->trace().weights(), request.setup.interventions());
            finish_on_all_cores(source.feed(source_ids));
            result["source_metric"] = metric.of(source.logits());
            result["patching"] = {{"resid_pre", sweep_json(*run, &source, Site::Kind::Stream, metric)},
                                  {"heads", sweep_json(*run, &source, Site::Kind::Head, metric)}};
        }
        if (ablate_) result["ablation"]["heads"] = sweep_json(*run, nullptr, Site::Kind::Head, metric);
        if (!run->altered.empty()) fmt::print(stderr, "blockscope: note: {}\n", provenance_of(*run).detail);
        json_ ? print_json(result) : print_explanation(*run, metric, result);
        return 0;
    }

private:
    Scene requested() const {
        if (!source_ids_.empty() && !source_prompt_.empty())
            throw InputError("Give --source-ids or --source-prompt, not both.");
        Scene scene = scene_.scene().with({setting::generate.reset()});
        if (against_) scene.set(setting::against.to(*against_));
        if (!source_ids_.empty()) scene.set(setting::source_ids.to(source_ids_));
        if (!source_prompt_.empty()) scene.set(setting::source_prompt.to(source_prompt_));
        return scene;
    }

    void refuse_early(const Request& request, const Metric& metric, std::span<const Index> source) const {
        const Index last = request.setup.spec.vocabulary - 1;
        for (const auto& [flag, id] :
             {std::pair("--answer", metric.answer), std::pair("--against", metric.against.value_or(0))}) {
            if (id > last)
                throw InputError(fmt::format("{} is {}, but this model's ids run from 0 to {}.", flag, id, last));
        }
        if (ablate_ || !source.empty()) sites_to_sweep(request, Site::Kind::Head);
        if (source.empty()) return;
        require_equal_length(request.source->model.vocabulary, request.prompt, source);
        sites_to_sweep(request, Site::Kind::Stream);
    }

    SceneArguments scene_;
    std::optional<Index> answer_;
    std::optional<Index> against_;
    std::string source_ids_;
    std::string source_prompt_;
    bool ablate_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> explain_command() {
    return std::make_unique<ExplainCommand>();
}

}  // namespace blockscope
