#include "app/ui/frame/model_bar.h"

#include <fmt/core.h>

#include <utility>

#include "app/figures/output/answer.h"
#include "app/session/settings/model_settings.h"
#include "app/session/training/experiment_results.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/limits.h"

namespace blockscope {
namespace {

void draw_model_menu(Ui& ui, float width) {
    const NamedModel& open = ui.view().run.source();
    ImGui::SetNextItemWidth(width);
    if (!ImGui::BeginCombo("##model", open.title.c_str(), ImGuiComboFlags_HeightLargest))
        return describe_item(ui, "model", open.description);
    std::string shelf;
    for (const ModelPtr& model : ui.session.library().models()) {
        if (std::exchange(shelf, model->shelf) != model->shelf) heading(ui, shelf);
        const std::string label =
            model->title.starts_with(shelf + ": ") ? model->title.substr(shelf.size() + 2) : model->title;
        if (ImGui::Selectable(fmt::format("   {}##{}", label, model->name).c_str(), model->name == open.name))
            ui.apply(changes_to_open(ui.scene(), model->name));
        const std::string seeds = ImGui::IsItemHovered() ? demonstration_seed_note(*model) : "";
        describe_item(ui, "model: " + model->name, model->description + (seeds.empty() ? "" : "\n" + seeds));
    }
    ImGui::EndCombo();
}

void draw_block_buttons(Ui& ui, TwinSwitch& twins) {
    const Spec& spec = ui.view().run.spec();
    const Block own = ui.view().run.source().model.spec.block;
    const bool serial = spec.block == Block::Serial;
    const auto choose_block = [&](Block block) { twins.rewire(ui, setting::block.to(block)); };
    const Block parallel = own == Block::Serial ? Block::Parallel : own;
    if ((button(ui, "Serial", "Attention first, and then the FFN reads what it wrote. (P switches)",
                serial ? Emphasis::Strong : Emphasis::Plain) ||
         ui.pressed("p")) &&
        !serial) {
        choose_block(Block::Serial);
    }
    ImGui::SameLine(0, 2);
    if ((button(ui, "Parallel", "Attention and the FFN read the same input, side by side. (P switches)",
                serial ? Emphasis::Plain : Emphasis::Strong) ||
         ui.pressed("p")) &&
        serial) {
        choose_block(parallel);
    }
}

void draw_loops_stepper(Ui& ui, TwinSwitch& twins) {
    const Spec& spec = ui.view().run.spec();
    int more = stepper(ui, "Loops", std::to_string(spec.loops), setting::loops.row().help + " (L, Shift+L)",
                       spec.loops > 1, spec.loops < limits::loops);
    if (ui.pressed("l")) more = 1;
    if (ui.pressed("l", false, true) && spec.loops > 1) more = -1;
    if (more != 0) twins.rewire(ui, setting::loops.to(spec.loops + more));
}

void draw_heads_stepper(Ui& ui) {
    const Spec& spec = ui.view().run.spec();
    const std::vector<Index> counts = nearest_divisors(spec.query_width(), spec.heads);
    const bool fewer = !counts.empty() && counts.front() < spec.heads;
    const bool further = !counts.empty() && counts.back() > spec.heads;
    const int change =
        stepper(ui, "Heads", std::to_string(spec.heads),
                "Attention heads. The buttons skip counts that do not divide the width.", fewer, further);
    if (change != 0)
        ui.apply({setting::heads.to(change > 0 ? counts.back() : counts.front()), setting::kv_heads.reset()});
}

/// "→ [answer] ✓ correct" for the latest call that the cursor has been through.
void draw_bar_answer(Ui& ui, Rect area) {
    const View view = ui.view();
    const Index position = view.call().tokens.last();
    Canvas canvas = ui.canvas(area);
    // While the box holds a prompt that was refused, the answer on show is not its answer.
    const std::optional<Problem>& problem = ui.session.problem();
    if (problem && !problem->asked.empty() && problem->asked.front().key == setting::prompt.key) return;
    area.cut_left(canvas.text(area, view.focus.call > 0 ? "… →" : "→", canvas.note().sized(15)), 7);
    if (answer_reached(view, position)) {
        const Index answer = view.run.answer_after(position);
        area.cut_left(draw_answer(canvas, area.inset(0, (area.h - 24) / 2), view.run, answer), 6);
        const std::optional<Index> right = view.run.right_answer_after(position);
        const TextStyle verdict = canvas.body().in(answer == right ? canvas.palette.good : canvas.palette.bad).bold();
        if (right)
            canvas.text(area,
                        area.w < 64       ? (answer == right ? "✓" : "✗")
                        : answer == right ? "✓ correct"
                                          : "✗ wrong",
                        verdict);
    } else {
        canvas.text(area, "not yet", canvas.note());
    }
    show_canvas(ui, "answer", canvas);
}

}  // namespace

void ModelBar::draw(Ui& ui, Rect row, bool& settings_open) {
    const bool narrow = row.w < 1100;
    const bool with_heads = row.w > 920 || !ui.shows_control("model");
    twins_.post_notice(ui);
    const auto cut_control = [&](std::string_view name, float gap, const auto& draw) {
        if (!ui.shows_control(name)) return;
        place_at(row);
        draw();
        row.cut_left(ImGui::GetItemRectMax().x - row.x, gap);
    };
    cut_control("model", 10, [&] { draw_model_menu(ui, narrow ? 150 : 236); });
    cut_control("block", 14, [&] { draw_block_buttons(ui, twins_); });
    cut_control("loops", 14, [&] { draw_loops_stepper(ui, twins_); });
    if (with_heads) cut_control("heads", 14, [&] { draw_heads_stepper(ui); });
    cut_control("settings", 14, [&] {
        if (button(ui, narrow ? "Settings##All settings" : "All settings",
                   "Every setting of the model and the run. (S)", settings_open ? Emphasis::Strong : Emphasis::Plain) ||
            ui.pressed("s")) {
            settings_open = !settings_open;
        }
    });
    if (!ui.shows_control("prompt")) return;

    const float answer_width = row.w > 400 ? 160 : row.w > 280 ? 110 : 0;
    prompt_.draw(ui, row.cut_left(std::clamp(row.w - answer_width - 8, 60.0F, 520.0F), 8), ui.pressed("/"));
    if (answer_width > 0) draw_bar_answer(ui, row);
}

}  // namespace blockscope
