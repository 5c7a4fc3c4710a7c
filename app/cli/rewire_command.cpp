#include <fmt/format.h>

#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/cli/json_output.h"
#include "app/platform/thread_pool.h"
#include "app/session/analyses/rewire_map.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/model_settings.h"

namespace blockscope {
namespace {

void print_rewiring(const Spec& spec, const Json& result, bool rewired) {
    fmt::print("loss  {:.4f}\n", result["loss"].get<double>());
    if (rewired) fmt::print("loss with the scene's own rewiring  {:.4f}\n", result["scene_loss"].get<double>());
    fmt::print("\n{:<6}{:>30}{:>22}\n", "", "loss with this layer", "write ÷ stream");
    fmt::print("{:<6}{:>10}{:>10}{:>10}{:>12}{:>10}\n", "layer", spec.block == Block::Serial ? "parallel" : "serial",
               "twice", "skipped", "attention", "FFN");
    for (Index layer = 0; layer < spec.distinct_layers(); ++layer) {
        fmt::print("{:<6}", layer + 1);
        for (const Rewire how : all_rewires)
            fmt::print("{:>10.4f}", result[std::string(name_of(how))][layer].get<double>());
        fmt::print("{:>12.3f}{:>10.3f}\n", result["attention_write"][layer].get<double>(),
                   result["ffn_write"][layer].get<double>());
    }
}

class RewireCommand final : public Command {
public:
    RewireCommand() {
        name = "rewire";
        summary = "Scores the prompt with each layer in turn made parallel, run twice or skipped.";
        example = "blockscope rewire --model english-serial --prompt \"the cats near the red dog are happy .\"";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.json(json_);
    }

    int run() override {
        const Scene scene = scene_.scene().with({setting::generate.reset()});
        refuse_before_loading(scene);
        Library library;
        const Request own = prepare(library, scene);
        check_rewire_sweep(own);
        const bool rewired = own.setup.spec.rewiring.any();
        const double own_loss = rewired ? prompt_loss(finish_on_all_cores(execute(own))->inference) : 0;

        const Request request =
            prepare(library, scene.with({setting::parallel_layers.to("none"), setting::serial_layers.to("none"),
                                         setting::twice_layers.to("none"), setting::skipped_layers.to("none")}));
        const RunPtr plain = finish_on_all_cores(execute(request));
        const double loss = prompt_loss(plain->inference);
        Json result{{"loss", loss}, {"scene_loss", rewired ? own_loss : loss}};
        for (Index layer = 0; layer < plain->spec().distinct_layers(); ++layer) {
            const std::array<double, 3> losses = finish_on_all_cores(layer_losses(plain->inference, layer));
            for (const Rewire how : all_rewires)
                result[std::string(name_of(how))].push_back(losses.at(static_cast<std::size_t>(how)));
        }
        for (const WriteSize& size : write_sizes(plain->inference)) {
            result["attention_write"].push_back(size.attention);
            result["ffn_write"].push_back(size.ffn);
        }
        if (!plain->altered.empty()) fmt::print(stderr, "blockscope: note: {}\n", provenance_of(*plain).detail);
        json_ ? print_json(result) : print_rewiring(plain->spec(), result, rewired);
        return 0;
    }

private:
    SceneArguments scene_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> rewire_command() {
    return std::make_unique<RewireCommand>();
}

}  // namespace blockscope
