#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/session/runs/stepping.h"
#include "app/session/runs/tensor_files.h"
#include "app/session/session.h"

namespace blockscope {
namespace {

class ExportCommand final : public Command {
public:
    ExportCommand() {
        name = "export";
        summary = "Writes one tensor or weight as a CSV or NumPy file.";
        example = "blockscope export --model six --tensor pass1.layer1.attn.pattern --out pattern.npy";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.text("--tensor", tensor_, "Its name; from the last forward call unless --set call=N chooses another",
                       true);
        arguments.text("--out", out_, "The file to write, ending in .csv or .npy", true);
    }

    int run() override {
        scene_.refuse_to_replace(out_);
        const Scene scene = scene_.scene();
        refuse_before_loading(scene);
        const Session session(scene);
        check_references(*session.run(), session.scene());
        write_tensor(*session.run(), tensor_named(session.view().graph(), session.view().focus.call, tensor_), out_);
        return 0;
    }

private:
    SceneArguments scene_;
    std::string tensor_;
    std::string out_;
};

}  // namespace

std::unique_ptr<Command> export_command() {
    return std::make_unique<ExportCommand>();
}

}  // namespace blockscope
