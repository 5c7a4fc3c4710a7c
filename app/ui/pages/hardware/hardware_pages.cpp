#include <algorithm>

#include "app/session/settings/hardware_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/pages/hardware/hardware_panels.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// One of the figures at a time, under a row of tabs.
class HardwarePanel final : public Panel {
public:
    HardwarePanel(std::vector<Panel*> tabs, Panel* output, Panel* inspector)
        : tabs_(std::move(tabs)), output_(output), inspector_(inspector) {
        id = "hardware";
        title = "What the hardware sees";
        help =
            "A parallel block saves no arithmetic. These four figures show what it does save, and what can go wrong.";
    }

    std::string subtitle(const Ui& ui) const override { return shown(ui)->subtitle(ui); }

    void draw(Ui& ui, Rect area) override {
        Panel* current = shown(ui);
        // The model's answer shows what a change does, until a step or a cell is picked. The schedule is of no run.
        const bool picked = ui.scene().has(setting::cell) || ui.scene().has(setting::step);
        if (current->id != "schedule" && area.w >= 1140)
            draw_companion(ui, picked ? *inspector_ : *output_, area.cut_right(std::max(310.0F, area.w * 0.25F), 28));
        Rect row = area.cut_top(control_height, 8);
        for (const Panel* tab : tabs_) {
            const std::string label = tab->title + "##hardware " + tab->id;
            place_at(row.cut_left(button_width(label), 4));
            if (button(ui, label, tab->help, tab == current ? Emphasis::Strong : Emphasis::Plain))
                ui.apply({setting::hardware_view.to(tab->id)});
        }
        ui.shows_run = ui.shows_run || current->shows_run;
        current->draw(ui, area);
    }

private:
    Panel* shown(const Ui& ui) const {
        return *std::find_if(tabs_.begin(), tabs_.end(),
                             [&](const Panel* tab) { return ui.scene().is(setting::hardware_view, tab->id); });
    }

    static void draw_companion(Ui& ui, Panel& panel, Rect area) {
        Canvas canvas = ui.canvas(area.inset(-16, 0));
        canvas.fill({area.x - 13, area.y, 1, area.h}, canvas.palette.rule);
        const Rect heading = area.cut_top(22);
        canvas.text(heading, panel.title, canvas.body().bold());
        canvas.tip(heading, panel.help);
        canvas.text(area.cut_top(16, 8), panel.subtitle(ui), canvas.note());
        show_canvas(ui, "companion", canvas);
        panel.draw(ui, area);
    }

    std::vector<Panel*> tabs_;
    Panel* output_;
    Panel* inspector_;
};

}  // namespace

void add_hardware(Contents& contents) {
    contents.panels.push_back(make_fusion_panel());
    const auto named = [&](std::string_view id) {
        return std::find_if(contents.panels.rbegin(), contents.panels.rend(),
                            [&](const auto& panel) { return panel->id == id; })
            ->get();
    };
    contents.panels.push_back(std::make_unique<HardwarePanel>(
        std::vector{named("fusion"), named("devices"), named("port"), named("schedule")}, named("output"),
        named("inspector")));
    contents.pages.push_back({"hardware",
                              "Hardware",
                              "Fused matmuls, work split over devices, a porting bug and a simulated schedule.",
                              {{1, {{"hardware"}}}}});
}

}  // namespace blockscope
