#include "app/ui/pages/training/train_form.h"

#include <fmt/core.h>
#include <imgui.h>

#include "app/draw/text/prose.h"
#include "app/figures/training/task_board.h"
#include "app/session/cost/cache_kinds.h"
#include "app/session/settings/layer_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/training_settings.h"
#include "app/session/training/experiment_results.h"
#include "app/session/training/training_request.h"
#include "app/session/training/twins.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr float train_field_width = 176;

/// Writes a setting's label on the next row, and puts the next widget at the row's right.
Rect cut_train_row(Canvas& canvas, Rect& area, const Setting& setting) {
    Rect row = area.cut_top(control_height, 4);
    const Rect field = row.cut_right(train_field_width, 6);
    canvas.text(row, setting.label, canvas.body());
    canvas.tip(row, setting.help);
    place_at(field);
    return field;
}

/// "− 4 +" between `lower` and `higher`, where 0 means that there is none. Gives the one that was pressed, or 0.
Index cut_train_stepper(Ui& ui, Canvas& canvas, Rect& area, const Setting& setting, Index value, Index lower,
                        Index higher) {
    Rect field = cut_train_row(canvas, area, setting);
    const auto pressed = [&](const std::string& sign, Rect box, Index to) {
        return button_in(ui, box, fmt::format("{0}##train {1} {0}", sign, setting.key), setting.help,
                         to > 0 ? Emphasis::Plain : Emphasis::Disabled);
    };
    const bool lowered = pressed("−", field.cut_left(control_height), lower);
    const bool raised = pressed("+", field.cut_right(control_height), higher);
    canvas.text(field, std::to_string(value), canvas.body().bold().centred());
    return lowered ? lower : raised ? higher : 0;
}

std::string bundled_seed_note(const Library& library, const TrainingSetup& setup) {
    for (const ModelPtr& named : library.models()) {
        if (!named->task || named->task->name != setup.task->name || !same_wiring(named->model.spec, setup.spec))
            continue;
        if (std::string note = demonstration_seed_note(*named); !note.empty()) return note;
    }
    return {};
}

}  // namespace

void TrainForm::follow(Ui& ui) {
    Scene choices;
    for (const auto& [key, value] : ui.scene().values()) {
        if (key.starts_with("train_")) choices.set({key, value});
    }
    if (choices == read_ && !reading_) return;
    const bool same_task = (task_ || reading_) && read_ &&
                           read_->is(setting::train_task, choices.get(setting::train_task)) &&
                           read_->is(setting::train_text, choices.get(setting::train_text));
    read_ = choices;
    setup_.reset();
    problem_.clear();
    seed_note_.clear();
    try {
        if (!same_task) start_reading(ui, choices);
        if (reading_ && !reading_.ready()) return;
        if (reading_) task_ = reading_.take();
        const TrainingSetup setup = setup_to_train(choices, task_);
        seed_note_ = bundled_seed_note(ui.session.library(), setup);
        setup_ = setup;
    } catch (const InputError& error) {
        problem_ = error.what();
    }
}

void TrainForm::start_reading(Ui& ui, const Scene& choices) {
    task_.reset();
    reading_ = {};
    if (choices.is(setting::train_task, "text") && choices.has(setting::train_text)) {
        reading_ = ui.session.scheduler().queue([choices] { return task_to_train(choices); });
    } else {
        task_ = task_to_train(choices);
    }
}

void TrainForm::cut_task(Ui& ui, Canvas& canvas, Rect& area, FileDialog& dialog) {
    const Setting& setting = setting::train_task.row();
    cut_train_row(canvas, area, setting);
    if (const auto chosen = dropdown(ui, "train task", ui.scene().get(setting::train_task), setting.choices,
                                     setting.help, train_field_width))
        ui.apply({setting::train_task.to(setting.choices[*chosen]), setting::train_set.reset(),
                  setting::train_steps.reset(), setting::train_rate.reset()});
    if (task_) cut_paragraph(canvas, area, {{task_->description, canvas.note()}}, 8);
    if (reading_) cut_paragraph(canvas, area, {{"Reading the text…", canvas.note()}}, 8);
    if (!ui.scene().is(setting::train_task, "text")) return;

    cut_train_row(canvas, area, setting::train_text.row());
    const bool own = ui.scene().has(setting::train_text);
    if (button(ui, "Built-in##train built-in text", "A short, repetitive story.",
               own ? Emphasis::Plain : Emphasis::Strong, 76))
        ui.apply({setting::train_text.reset()});
    ImGui::SameLine(0, 2);
    if (button(ui, "My file…##train own text", "Plain text, from 400 characters to 4 MiB.",
               own ? Emphasis::Strong : Emphasis::Plain, train_field_width - 78)) {
        dialog.ask({FileRequest::Mode::OpenFile, "Choose a text to learn from"}, [this](Ui& /*now*/, const Path& path) {
            // Read here too, so that the dialog can say why a text is refused.
            return errand([path] { text_task_from_file(path); },
                          [this, path](Ui& later) {
                              // The file may have changed since it was last chosen.
                              read_.reset();
                              later.apply({setting::train_text.to(path.string())});
                          });
        });
    }
}

void TrainForm::cut_wiring(Ui& ui, Canvas& canvas, Rect& area, const TrainingSetup& setup) {
    const Spec& spec = setup.spec;
    const auto change = [&](const Changes& wiring) {
        try {
            ui.apply({change_wiring_to_train(ui.scene(), *setup.task, wiring)});
        } catch (const InputError& error) {
            report_later(ui, error.what());
        }
    };
    const Setting& block = setting::block.row();
    cut_train_row(canvas, area, block);
    if (const auto chosen =
            dropdown(ui, "train block", std::string(name_of(spec.block)), block.choices, block.help, train_field_width))
        change({setting::block.to(static_cast<Block>(*chosen))});

    const auto count = [&](const Declared<std::optional<Index>>& declared, Index value, Index max) {
        if (const Index to =
                cut_train_stepper(ui, canvas, area, declared, value, value - 1, value < max ? value + 1 : 0))
            change({declared.to(to)});
    };
    count(setting::layers, spec.layers, limits::layers);
    count(setting::loops, spec.loops, limits::loops);
    // The FFN keeps its proportion to the width.
    if (const Index to = cut_train_stepper(ui, canvas, area, setting::width, spec.width,
                                           spec.width % (4 * spec.heads) == 0 ? spec.width / 2 : 0,
                                           spec.width < 512 ? spec.width * 2 : 0))
        change({setting::width.to(to), setting::ffn_width.to(std::max<Index>(1, spec.ffn_width / spec.width) * to)});
    if (const Index to =
            cut_train_stepper(ui, canvas, area, setting::heads, spec.heads, spec.heads % 2 == 0 ? spec.heads / 2 : 0,
                              spec.width % (4 * spec.heads) == 0 ? spec.heads * 2 : 0))
        change({setting::heads.to(to), setting::kv_heads.reset()});

    if (const Index to = cut_train_stepper(ui, canvas, area, setting::experts, std::max<Index>(1, spec.experts.count),
                                           spec.experts.count / 2,
                                           spec.experts.count < 16 ? std::max<Index>(2, 2 * spec.experts.count) : 0))
        change({setting::experts.to(to == 1 ? 0 : to), setting::chosen_experts.reset()});
    const Setting kind{
        .label = "Attention",
        .help = "What a token keeps in the cache: all heads' K and V, fewer heads', a window's, or a latent."};
    cut_train_row(canvas, area, kind);
    const auto kinds = names(CacheKind{});
    if (const auto chosen = dropdown(ui, "train attention", std::string(name_of(cache_kind_of(spec))),
                                     {kinds.begin(), kinds.end()}, kind.help, train_field_width))
        change(spec_changes(spec, with_cache_kind(spec, static_cast<CacheKind>(*chosen))));
}

void TrainForm::cut_typed(Ui& ui, Canvas& canvas, Rect& area, const Setting& setting, const std::string& current) {
    cut_train_row(canvas, area, setting);
    if (const auto typed = boxes_.draw(ui, "setting " + setting.key, setting, current, train_field_width))
        ui.apply({*typed});
}

float TrainForm::draw(Ui& ui, Rect area, FileDialog& dialog) {
    Canvas canvas = ui.canvas({area.x - 4, area.y - 4, area.w + 8, 2000});
    cut_task(ui, canvas, area, dialog);
    if (const std::optional<TrainingSetup>& setup = setup_) {
        cut_wiring(ui, canvas, area, *setup);
        area.cut_top(6);
        cut_typed(ui, canvas, area, setting::train_steps, std::to_string(setup->recipe.steps));
        cut_typed(ui, canvas, area, setting::train_rate, fmt::format("{}", setup->recipe.peak_rate));
        cut_typed(ui, canvas, area, setting::train_seed, std::to_string(setup->recipe.seed));
    }
    Rect row = area.cut_top(control_height, 6);
    if (right_button(ui, row, "Reset##train reset", "Back to the task's own model and recipe.", Emphasis::Quiet))
        ui.apply({setting::train_set.reset(), setting::train_steps.reset(), setting::train_rate.reset(),
                  setting::train_seed.reset()});
    if (setup_)
        canvas.text(row,
                    fmt::format("{}, batches of {}", counted(count_parameters(setup_->spec), "parameter"),
                                setup_->recipe.batch),
                    canvas.note());
    cut_paragraph(canvas, area, {{seed_note_, canvas.note()}}, seed_note_.empty() ? 0 : 12);
    if (task_) cut_task_examples(canvas, area, *task_);
    show_canvas(ui, "train form", canvas);
    return area.y;
}

}  // namespace blockscope
