#include <fmt/core.h>

#include "app/figures/registry/figure.h"
#include "app/session/cost/costing.h"
#include "app/session/cost/real_models.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/frame/figure_panel.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// The catalogue's figure, and the notice that stays up while a miniature is open.
class CataloguePanel final : public FigurePanel {
public:
    CataloguePanel() : FigurePanel("catalogue") {}

    void update(Ui& ui) override {
        const NamedModel& open = ui.view().run.source();
        const CatalogueEntry* original = miniature_original(open.name);
        // The Cost page says which model it counts, and a lesson says what it has opened.
        if (original == nullptr || !is_exploring(ui.scene())) return;
        Changes to_entry = changes_to_cost(ui.scene(), original->name);
        to_entry.insert(to_entry.end(), {setting::page.to("cost"), setting::maximised.reset()});
        Changes to_details = to_entry;
        to_details.back().value = id;
        ui.notices.push_back(
            {fmt::format("A miniature of {}: its wiring, without its trained weights, its tokenizer or its size.",
                         original->title),
             {{"What it leaves out", open.description, [to_details](Ui& now) { now.apply(to_details); }},
              {"Cost the real one", "Shows the Cost page for " + original->title + ".",
               [to_entry](Ui& now) { now.apply(to_entry); }}}});
    }
};

}  // namespace

void add_cost(Contents& contents) {
    contents.panels.push_back(std::make_unique<CataloguePanel>());
    contents.pages.push_back({"cost",
                              "Cost",
                              "Parameters, FLOPs and cache of the open model, or of a real one.",
                              {{0.3F, {{"catalogue"}}}, {0.7F, {{"cost"}}}},
                              false});
    contents.pages.push_back({"variants",
                              "Experts and caches",
                              "How today's models do less work and keep less for each token.",
                              {{0.47F, {{"experts"}}}, {0.53F, {{"caches"}}}},
                              false});
}

}  // namespace blockscope
