#include "app/platform/abilities.h"
#include "app/session/pytorch/model_code.h"
#include "app/session/pytorch/pytorch_folder.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/receipt.h"

namespace blockscope {
namespace {

constexpr const char* pytorch_export_label = "Export to PyTorch…";
constexpr const char* pytorch_export_tip =
    "Saves model.py with its weights, and starters in which you write the main parts yourself.";

/// Gives the sentence that says what was saved.
Steps<std::string> export_and_say(RunPtr run, std::string scene_toml, Path place) {
    if (saves_folders()) {
        const PytorchExport done = co_await export_pytorch(run, scene_toml, place);
        co_return export_summary(done, place);
    }
    co_await export_pytorch_zip(run, scene_toml, place);
    co_return "Unpack " + place.filename().string() + " to get model.py, its weights and the starters.";
}

/// The Code figure under a button that exports it. It also owns that item of the File menu.
class CodePanel final : public FigurePanel {
public:
    CodePanel() : FigurePanel("code") {}

    void update(Ui& ui) override {
        ui.file_menu.push_back({pytorch_export_label, pytorch_export_tip, [this](Ui& now) { ask_for_folder(now); }});
        dialog_.draw(ui);
        follow_export(ui);
        receipt_.show(ui);
    }

    void draw(Ui& ui, Rect area) override {
        Rect row = area.cut_top(control_height, 8);
        place_at(row.cut_left(button_width(pytorch_export_label), 10));
        if (button(ui, pytorch_export_label, pytorch_export_tip)) ask_for_folder(ui);
        Canvas canvas = ui.canvas(row);
        canvas.text(row, "Saves this code, its weights, and starters to fill in.", canvas.note());
        show_canvas(ui, "code export", canvas);
        FigurePanel::draw(ui, area);
    }

private:
    void ask_for_folder(Ui& ui) {
        if (export_) return;
        try {
            // What cannot be exported is refused before a folder is chosen.
            model_code(ui.view().run);
        } catch (const InputError& error) {
            return report_later(ui, error.what());
        }
        dialog_.ask(saves_folders()
                        ? FileRequest{FileRequest::Mode::SaveFolder, "Export to PyTorch, in a folder", "pytorch"}
                        : FileRequest{FileRequest::Mode::SaveFile, "Export to PyTorch", "pytorch.zip"},
                    [this](Ui& now, const Path& folder) { return start_export(now, folder); });
    }

    /// Naming the scene's model looks at the disk, so that is an errand.
    Errand start_export(Ui& ui, const Path& folder) {
        const RunPtr run = ui.session.run();
        return errand([=, library = ui.session.library(),
                       scene = ui.view().scene] { return pytorch_scene_text(library, scene, *run, folder); },
                      [=, this](Ui& now, const std::string& scene_toml) {
                          folder_ = folder;
                          export_ =
                              now.session.scheduler().start([=] { return export_and_say(run, scene_toml, folder); });
                          export_.let_finish();
                      });
    }

    void follow_export(Ui& ui) {
        if (!export_) return;
        if (!export_.ready()) {
            ui.notices.push_back({"Exporting to " + folder_.string() + "…"});
            return ui.wake_in(seconds_between_polls);
        }
        try {
            receipt_.say(ui, std::exchange(export_, {}).take());
        } catch (const InputError& error) {
            report_later(ui, error.what());
        } catch (const std::bad_alloc&) {
            report_later(ui, "There is not enough memory to export this model.");
        }
    }

    FileDialog dialog_;
    Future<std::string> export_;
    Path folder_;
    Receipt receipt_;
};

}  // namespace

void add_pytorch(Contents& contents) {
    contents.panels.push_back(std::make_unique<CodePanel>());
    contents.pages.push_back({"pytorch",
                              "PyTorch",
                              "The open model as PyTorch code, beside its dataflow.",
                              {{0.36F, {{"dataflow"}}}, {0.64F, {{"code"}}}}});
}

}  // namespace blockscope
