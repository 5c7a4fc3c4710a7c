#include "app/ui/frame/transport.h"

#include <fmt/core.h>

#include "app/figures/timeline/timeline.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

Stride chosen_stride(const Ui& ui) {
    return ui.scene().get(setting::stride);
}

bool at_last_step(const View& view) {
    return view.focus.step + 1 == std::ssize(view.graph().steps);
}

/// Past the last step there is the next token, if the model can go on.
void queue_step(Ui& ui, Stride stride, bool forward) {
    ui.later([stride, forward](Session& session) {
        const View view = session.view();
        if (!forward || !at_last_step(view)) {
            session.apply(step_by(view, stride, forward));
        } else if (view.run.why_finished().empty() && !session.busy()) {
            session.apply(decode_next(view.run, stride != Stride::Token));
        }
    });
}

void draw_step_sentence(Canvas& canvas, Rect row, Ui& ui) {
    const View view = ui.view();
    const Range steps = steps_in(view.graph(), view.call().nodes);
    const TextStyle style = canvas.body().sized(14);
    if (ui.session.busy()) {
        canvas.text(row, "Computing the new settings…", style.in(canvas.palette.soft_ink));
        return;
    }
    const std::string count = fmt::format("Step {} of {}", view.focus.step - steps.first + 1, steps.size);
    row.cut_left(canvas.text(row, count, style.in(canvas.palette.role(view.cursor().role)).bold()), 10);
    const std::string sentence = sentence_of(view.run, view.focus.cursor);
    row.cut_left(canvas.text(row, sentence, style), 16);
    ui.speak("narration", count + ". " + sentence);
    constexpr std::string_view invitation = "Press Play to watch it happen.";
    if (at_last_step(view) && canvas.width(invitation, canvas.note()) < row.w)
        canvas.text(row, invitation, canvas.note().right());
}

}  // namespace

void Transport::toggle_play(Ui& ui) {
    if (due_) return due_.reset();
    due_ = ui.now + 1 / ui.scene().get(setting::speed);
    const View view = ui.view();
    if (at_last_step(view)) ui.apply(move_to(view, steps_in(view.graph(), view.call().nodes).first));
}

void Transport::play(Ui& ui) {
    if (!due_) return;
    if (ui.now >= *due_) {
        if (at_last_step(ui.view())) return due_.reset();
        queue_step(ui, chosen_stride(ui), true);
        due_ = std::max(*due_ + 1 / ui.scene().get(setting::speed), ui.now);
    }
    ui.wake_in(*due_ - ui.now);
}

void Transport::follow_keys(Ui& ui) {
    const double speed = ui.scene().get(setting::speed);
    for (const KeyPress& press : ui.keys) {
        const bool sideways = press.key == "left" || press.key == "right";
        if (sideways || press.key == "up" || press.key == "down") {
            due_.reset();
            const Stride stride = !sideways     ? Stride::Token
                                  : press.ctrl  ? Stride::Pass
                                  : press.shift ? Stride::Block
                                                : chosen_stride(ui);
            queue_step(ui, stride, press.key == "right" || press.key == "down");
        }
        if (press.key == "space") toggle_play(ui);
        if (press.key == "home") ui.apply(move_to(ui.view(), 0));
        if (press.key == "end") ui.apply(move_to(ui.view(), std::ssize(ui.view().graph().steps) - 1));
        if (press.key == "[" || press.key == "]") {
            const Setting& limits = setting::speed.row();
            ui.apply({setting::speed.to(std::clamp(press.key == "[" ? speed / 2 : speed * 2, limits.min, limits.max))});
        }
    }
}

void Transport::draw_buttons(Ui& ui, Rect row) {
    const View view = ui.view();
    const std::string& stride = ui.scene().text(setting::stride);
    const std::string finished = view.run.why_finished();
    place_at(row);
    const auto arrow = [&](const std::string& label, bool forward, bool possible) {
        if (!button(ui, label, fmt::format("{} by one {}. ? lists the keys.", forward ? "Forward" : "Back", stride),
                    possible ? Emphasis::Plain : Emphasis::Disabled, 34))
            return;
        due_.reset();
        queue_step(ui, chosen_stride(ui), forward);
    };
    arrow("←##Back", false, view.focus.step > 0);
    ImGui::SameLine(0, 3);
    if (button(ui, due_ ? "Pause##Play" : "Play", "Steps on by itself; at the end it starts this call again. (Space)",
               Emphasis::Strong, 62))
        toggle_play(ui);
    ImGui::SameLine(0, 3);
    arrow("→##Forward", true, !at_last_step(view) || finished.empty());

    ImGui::SameLine(0, 8);
    const Setting& strides = setting::stride.row();
    if (const auto chosen =
            dropdown(ui, "stride", "by " + stride, {"by op", "by block", "by pass", "by token"}, strides.help, 104))
        ui.apply({setting::stride.to(static_cast<Stride>(*chosen))});
    ImGui::SameLine(0, 3);
    const std::vector<double> speeds{0.5, 1, 2, 4, 8, 16};
    std::vector<std::string> labels;
    for (const double speed : speeds) labels.push_back(setting_text(speed) + "/s");
    if (const auto chosen =
            dropdown(ui, "speed", ui.scene().text(setting::speed) + "/s", labels, setting::speed.row().help, 78))
        ui.apply({setting::speed.to(speeds[*chosen])});

    ImGui::SameLine(0, 8);
    const bool can_decode = finished.empty() && !ui.session.busy();
    const bool clicked =
        button(ui, "Next token",
               finished.empty() ? "Feeds the chosen token back in, and computes the one after it. (N)" : finished,
               can_decode ? Emphasis::Plain : Emphasis::Disabled);
    if (can_decode && (clicked || ui.pressed("n"))) ui.apply(decode_next(view.run));
}

void Transport::follow(Ui& ui) {
    follow_keys(ui);
    play(ui);
}

void Transport::draw(Ui& ui, Rect area) {
    follow(ui);
    Canvas canvas = ui.canvas(area);
    canvas.fill(area, canvas.palette.card);
    canvas.fill({area.x, area.y, area.w, 1}, canvas.palette.rule);
    area = area.inset(12, 4);
    draw_step_sentence(canvas, area.cut_top(22, 3), ui);
    const Rect buttons = area.cut_left(432, 10);
    const View view = ui.view();
    if (area.w > 40) draw_timeline(canvas, area, view);
    show_canvas(ui, "transport", canvas);
    draw_buttons(ui, buttons);
    if (area.w <= 40) return;

    ImGui::SetCursorScreenPos({area.x, area.y});
    ImGui::InvisibleButton("timeline", {area.w, area.h});
    describe_item(ui, "timeline");
    const Index step = timeline_step_at(area, view, ImGui::GetIO().MousePos.x);
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ui.tip = title_of(view.run, view.graph().steps[step]) + "\n" + view.graph()[view.graph().steps[step]].name;
    if (ImGui::IsItemActive() && step != view.focus.step) {
        due_.reset();
        ui.apply(move_to(view, step));
    }
}

}  // namespace blockscope
