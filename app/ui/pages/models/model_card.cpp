#include "app/ui/pages/models/model_card.h"

#include <fmt/core.h>

#include <utility>

#include "app/platform/abilities.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float model_card_width = 680;
constexpr float model_button_width = 104;

std::string millions_text(Index count, std::string_view unit) {
    return count < 1'000'000 ? fmt::format("under 1 {}", unit)
                             : fmt::format("{} {}", grouped((count + 500'000) / 1'000'000), unit);
}

std::string fetched_text(const ModelFetch& fetch) {
    return fmt::format("{} of {}", grouped(fetch.bytes_present() / 1'000'000), millions_text(fetch.bytes(), "MB"));
}

/// A button, with a name and a remark after it.
bool model_row(Ui& ui, const std::string& label, std::string_view tip, Emphasis emphasis, std::string_view name,
               const std::string& remark) {
    const bool clicked = button(ui, label, tip, emphasis, model_button_width);
    ImGui::SameLine(0, 10);
    ImGui::TextUnformatted(name.data(), name.data() + name.size());
    ImGui::SameLine(0, 10);
    wrapped_text(remark, ui.palette().soft_ink);
    return clicked;
}

}  // namespace

ModelCard::ModelCard() : hub_(hub_settings()) {
    for (const OfferedModel& offer : offered_models) fetches_.emplace_back(hub_, std::string(offer.name));
}

void ModelCard::show(Ui& ui) {
    errands_.send(ui, errand([hub = hub_] { return list_cached_models(hub); },
                             [this](Ui& /*now*/, std::vector<CachedModel> models) {
                                 cached_ = std::move(models);
                                 open_ = true;
                             }));
}

std::optional<Path> ModelCard::update(Ui& ui) {
    errands_.follow(ui);
    for (std::size_t i = 0; i < fetches_.size(); ++i) follow_fetch(ui, offered_models.at(i), fetches_[i]);
    if (ui.pressed("escape")) open_ = false;
    if (open_) draw(ui);
    dialog_.draw(ui);
    if (chosen_) open_ = false;
    return std::exchange(chosen_, std::nullopt);
}

void ModelCard::follow_fetch(Ui& ui, const OfferedModel& offer, ModelFetch& fetch) {
    const ModelFetch::State before = fetch.state();
    if (before != ModelFetch::State::Asking && before != ModelFetch::State::Downloading) return;
    ui.wake_in(0.1);
    if (const auto folder = fetch.poll()) chosen_ = folder;
    if (open_ || before != ModelFetch::State::Downloading) return;
    if (!fetch.failure().empty()) return show(ui);
    ui.notices.push_back({fmt::format("Downloading {}: {}", offer.title, fetched_text(fetch)),
                          {{fmt::format("Cancel##Cancel {}", offer.title), "What has arrived is kept for next time.",
                            [&fetch](Ui& /*now*/) { fetch.cancel(); }}}});
}

void ModelCard::draw(Ui& ui) {
    const Colour soft = ui.palette().soft_ink;
    begin_card(ui, "##models", {(ImGui::GetIO().DisplaySize.x - model_card_width) / 2, 84}, model_card_width,
               ui.palette().faint_ink, true);
    open_ = card_heading(ui, "Open a model", "models");
    if (model_row(ui, "Choose…##Choose a folder", "Click through your folders, or type a path.", Emphasis::Plain,
                  "A folder", "with config.json and model.safetensors. Or drop it on the window.")) {
        open_ = false;
        dialog_.ask({FileRequest::Mode::OpenFolder, "Open a model's folder"}, [this](Ui& /*now*/, const Path& path) {
            chosen_ = path;
            return Errand();
        });
    }

    ImGui::Separator();
    heading(ui, follows_opened_files() ? "In your Hugging Face cache" : "In this browser's store");
    describe_item(ui, "cache folder", hub_.cache.string());
    if (cached_.empty()) wrapped_text("It holds no checkpoint that Blockscope can read.", soft);
    for (const CachedModel& model : cached_) draw_cached(ui, model);

    bool first = true;
    for (std::size_t i = 0; i < fetches_.size(); ++i) {
        const OfferedModel& offer = offered_models.at(i);
        const auto is_offer = [&](const CachedModel& model) {
            return model.name == offer.name && model.revision.empty();
        };
        if (std::ranges::any_of(cached_, is_offer)) continue;
        if (std::exchange(first, false)) {
            ImGui::Separator();
            heading(ui, "To download");
            wrapped_text(!hub_.forbidden_by.empty()
                             ? hub_.forbidden_by + " is set, which forbids downloads."
                             : fmt::format("From {}, which is contacted only when you click.", hub_.endpoint),
                         soft);
        }
        draw_offer(ui, offer, fetches_[i]);
    }
    ImGui::End();
}

void ModelCard::draw_cached(Ui& ui, const CachedModel& model) {
    const std::string name = model.revision.empty() ? model.name : fmt::format("{} at {}", model.name, model.revision);
    std::string remark = fmt::format("{} · {} parameters", model.family, millions_text(model.parameters, "million"));
    if (!model.runs)
        remark += model.parameters > limits::float_parameters ? " · too large to run" : " · for costing only";
    if (model_row(ui, fmt::format("{}##Open {}", model.runs ? "Open" : "Cost", name), model.folder.string(),
                  Emphasis::Plain, name, remark))
        chosen_ = model.folder;
}

void ModelCard::draw_offer(Ui& ui, const OfferedModel& offer, ModelFetch& fetch) {
    const auto row = [&](std::string_view action, std::string_view tip, Emphasis emphasis, const std::string& remark) {
        return model_row(ui, fmt::format("{0}##{0} {1}", action, offer.title), tip, emphasis, offer.title, remark);
    };
    const bool begun = fetch.bytes_present() > 0;
    switch (fetch.state()) {
        case ModelFetch::State::Idle:
            if (row("Get…", "Asks the hub for its size. Nothing is downloaded until you agree.",
                    hub_.forbidden_by.empty() ? Emphasis::Plain : Emphasis::Disabled, std::string(offer.wiring)))
                fetch.ask(ui.session.scheduler());
            break;
        case ModelFetch::State::Asking:
            if (row("Cancel", "", Emphasis::Plain, "Asking for its size…")) fetch.cancel();
            break;
        case ModelFetch::State::Ready:
            if (row(begun ? "Resume" : "Download", "Into " + hub_.cache.string(), Emphasis::Strong,
                    begun ? fetched_text(fetch) + " are here" : millions_text(fetch.bytes(), "MB")))
                fetch.download(ui.session.scheduler());
            break;
        case ModelFetch::State::Downloading:
            if (row("Cancel", "What has arrived is kept for next time.", Emphasis::Plain, fetched_text(fetch)))
                fetch.cancel();
            ImGui::PushStyleColor(ImGuiCol_PlotHistogram, to_imgui(ui.palette().ink));
            ImGui::ProgressBar(
                static_cast<float>(fetch.bytes_present()) / static_cast<float>(std::max<Index>(fetch.bytes(), 1)),
                {-1, 6}, "");
            ImGui::PopStyleColor();
            break;
    }
    if (fetch.state() == ModelFetch::State::Asking || fetch.state() == ModelFetch::State::Downloading) ui.wake_in(0.1);
    if (!fetch.failure().empty()) wrapped_text(fetch.failure(), ui.palette().bad);
}

}  // namespace blockscope
