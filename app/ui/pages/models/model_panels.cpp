#include "app/ui/pages/models/model_panels.h"

#include "app/session/cost/real_models.h"
#include "app/session/models/shape_run.h"
#include "app/session/settings/cost_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/pages/models/scene_opener.h"

namespace blockscope {
namespace {

class ModelNotices final : public Background {
public:
    void update(Ui& ui) override {
        // A small model, or a wrong name, is dealt with before a notice could be read.
        if (ui.session.share_loaded() > 0)
            ui.notices.push_back({loading_text(title_of_model_path(ui.session.loading()), ui.session.share_loaded())});
        explain_ids(ui);
        offer_shapes(ui);
    }

private:
    void explain_ids(Ui& ui) {
        const NamedModel& source = ui.view().run.source();
        const std::string& why = source.model.vocabulary.why_ids;
        const bool takes_prompts =
            is_exploring(ui.scene()) || ui.scene().is(setting::page, "start") || ui.scene().is(setting::page, "why");
        if (why.empty() || source.name == explained_ || !takes_prompts) return;
        const auto dismiss = [this, name = source.name](Ui& now) {
            explained_ = name;
            now.wake_in(0);
        };
        ui.notices.push_back({why, {{"OK##Takes ids", "The prompt's tip says it too.", dismiss}}, true});
    }

    static void offer_shapes(Ui& ui) {
        const Scene& scene = ui.scene();
        if (!scene.is(setting::page, "cost") || !scene.has(setting::cost_model) ||
            built_in_catalogue().find(scene.get(setting::cost_model)) != nullptr)
            return;
        const bool shown = scene.is(setting::maximised, "shapes");
        const auto toggle = [shown](Ui& now) { now.apply({setting::maximised.to(shown ? "" : "shapes")}); };
        ui.notices.push_back({why_no_values(ui.view()),
                              {shown ? Offer{"Show its cost", "(Esc)", toggle}
                                     : Offer{"Show its dataflow", "Its wiring, with the true shapes.", toggle}}});
    }

    /// The model whose notice has been dismissed.
    std::string explained_;
};

}  // namespace

void add_models(Contents& contents) {
    contents.panels.push_back(std::make_unique<ModelNotices>());
    contents.panels.push_back(token_search());
}

}  // namespace blockscope
