#include <fmt/core.h>

#include "app/figures/registry/figure_file.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/tensor_files.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/pages/files/files.h"
#include "app/ui/pages/files/saving_card.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// Saves any figure as SVG or PNG, and the inspected tensor as CSV or .npy.
class ExportMenu final : public SavingCard {
public:
    ExportMenu() : SavingCard("Export", "A panel as SVG or PNG, or a tensor as CSV or .npy.", 'e') {}

private:
    Errand prepare(const Scene& scene) override {
        if (scene.is(setting::page, "why") || scene.is(setting::page, "start")) figure_ = &figure_named("attention");
        for (const Figure& figure : all_figures()) {
            if (scene.is(setting::maximised, figure.id) || scene.is(setting::page, figure.id)) figure_ = &figure;
        }
        return [] { return Sequel(); };
    }

    void draw_inside(Ui& ui) override {
        wrapped_text("A panel, as a picture with its title and legends:", ui.palette().soft_ink);
        std::vector<std::string> titles;
        for (const Figure& figure : all_figures()) titles.push_back(figure.title);
        if (const auto chosen = dropdown(ui, "export panel", figure_->title, titles, figure_->help, 280))
            figure_ = &all_figures()[*chosen];
        // An export waits for what it lacks, which for a sweep could hold up the window for minutes.
        const bool unfinished = draw_plate(*figure_, ui.view(), ui.fonts, default_plate_size).drawing.is_unfinished;
        const Emphasis state = unfinished ? Emphasis::Disabled : Emphasis::Plain;
        constexpr std::string_view wait = "The picture is still being worked out.";
        ImGui::SameLine();
        if (button(ui, "SVG…", unfinished ? wait : "Sharp at any size, and its text stays text.", state))
            ask_for_figure(".svg");
        ImGui::SameLine();
        if (button(ui, "PNG…", unfinished ? wait : "Pixels, at the scale beside this.", state)) ask_for_figure(".png");
        ImGui::SameLine(0, 3);
        const std::string tip =
            fmt::format("A PNG is {:.0f} pixels wide at this scale.", default_plate_size.x * scale_);
        if (const auto chosen =
                dropdown(ui, "export scale", fmt::format("{}×", scale_), {"1×", "2×", "3×", "4×"}, tip, 68))
            scale_ = static_cast<float>(*chosen + 1);

        ImGui::Separator();
        const Node& node = ui.view().graph()[ui.view().focus.trail.back().node];
        wrapped_text("A tensor, as numbers. Click a cell in any panel to choose another.", ui.palette().soft_ink);
        wrapped_text(fmt::format("{}: {}", node.name, shape_text(node.shape, true)), ui.palette().ink);
        if (button(ui, "CSV…", "For spreadsheets: a line per row, with its token.")) ask_for_tensor(node.name, ".csv");
        ImGui::SameLine();
        if (button(ui, ".npy…", "For NumPy and PyTorch: float32, in the tensor's own shape."))
            ask_for_tensor(node.name, ".npy");
    }

    void ask_for_figure(const std::string& ending) {
        ask_to_save("Export " + figure_->title, figure_->id + ending, [this](Ui& ui, const Path& path) -> Writing {
            // Only this thread may draw a run; the marks are plain data, and the regions are not.
            Plate plate = draw_plate(*figure_, ui.session.view(), ui.fonts, default_plate_size);
            plate.drawing.regions.clear();
            plate.drawing.viewports.clear();
            return [plate = std::move(plate), paper = ui.palette().card, path, scale = scale_]() -> Steps<> {
                const Fonts fonts;
                co_await write_plate(plate, paper, fonts, path, scale);
            };
        });
    }

    void ask_for_tensor(const std::string& name, const std::string& ending) {
        ask_to_save("Export " + name, name.substr(0, name.find('[')) + ending, [](Ui& ui, const Path& path) -> Writing {
            return [run = ui.session.run(), node = ui.view().focus.trail.back().node, path]() -> Steps<> {
                co_return write_tensor(*run, node, path);
            };
        });
    }

    const Figure* figure_ = all_figures().data();
    float scale_ = 2;
};

}  // namespace

std::unique_ptr<Panel> export_menu() {
    return std::make_unique<ExportMenu>();
}

}  // namespace blockscope
