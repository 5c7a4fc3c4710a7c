#include "app/ui/pages/course/answer_input.h"

#include <fmt/core.h>
#include <imgui.h>

#include <cmath>

#include "app/course/answers/options.h"
#include "app/course/answers/ranges.h"
#include "app/course/format/tensor_names.h"
#include "app/draw/heatmap/cells.h"
#include "app/draw/heatmap/heatmap.h"
#include "app/session/cost/costing.h"
#include "app/session/runs/narration.h"
#include "app/session/settings/model_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

bool pressed_region(Ui& ui, Rect rect, const std::string& name, std::string_view tip = {}) {
    ImGui::SetCursorScreenPos({rect.x, rect.y});
    const bool pressed = ImGui::InvisibleButton(name.c_str(), {std::max(rect.w, 1.0F), std::max(rect.h, 1.0F)});
    describe_item(ui, name, tip);
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    return pressed;
}

bool check_pressed(Ui& ui, Rect& row, bool possible) {
    return button_in(ui, row.cut_right(button_width("Check") + 8, 6), "Check",
                     "An answer that cannot be read costs no attempt.",
                     possible ? Emphasis::Strong : Emphasis::Disabled);
}

std::string first_move(const Exercise& goal) {
    const std::string& key = goal.allow.front();
    if (key == setting::mute.key) return "Click a part to mute it, or type its name.";
    return setting_named(key).kind == Setting::Kind::Text ? "Type in the box, then press Enter."
                                                          : "Change a setting, and watch the panels.";
}

/// The nearest value above or below with which the scene still runs.
void step_to_next_valid(Session& session, const std::string& key, Index from, Index direction) {
    constexpr Index max_tried = 256;
    for (Index value = from + direction; std::abs(value - from) <= max_tried; value += direction) {
        try {
            const Scene tried = session.scene().with({{key, std::to_string(value)}});
            prepare(session.library(), tried);
            if (key.starts_with("cost_") && !shown_cost({tried, *session.run(), session.view().focus})->problem.empty())
                continue;
        } catch (const InputError&) {
            continue;
        }
        session.apply({{key, std::to_string(value)}});
        return;
    }
}

}  // namespace

void AnswerInput::reset(const Study& study) {
    *this = {};
    const Question* question = study.question();
    if (question == nullptr) return;
    typed_ = study.last_answer();
    if (question->options.empty() || typed_.empty()) return;
    if (question->exercise->kind == ExerciseKind::Order) {
        picked_ = read_order(typed_, question->plain_options()).value.value_or(std::vector<Index>{});
    } else if (const Reading<Index> chosen = read_choice(typed_, question->plain_options()); chosen.value) {
        picked_ = {*chosen.value};
    }
}

void AnswerInput::update(Ui& ui, const Study& study) {
    const bool open = study.question() != nullptr && !study.solved() && study.attempts_left() != 0;
    if (open && study.question()->exercise->kind == ExerciseKind::Tensors) file_.update(ui);
}

std::optional<std::string> AnswerInput::cut_options(Ui& ui, const TextSetter& setter, Rect& area, const Study& study) {
    Canvas& canvas = setter.canvas;
    const Palette& palette = canvas.palette;
    const Question& question = *study.question();
    const bool ordering = question.exercise->kind == ExerciseKind::Order;
    std::optional<std::string> given;
    for (Index shown = 0; shown < std::ssize(question.options); ++shown) {
        // A right order is shown in that order.
        const Index i = ordering && study.solved() && shown < std::ssize(picked_) ? picked_[shown] : shown;
        std::vector<Span> words = setter.spans(question.options[i], canvas.body().sized(setter.size - 0.5F));
        for (Span& span : words) span.hit.reset();
        const Rect box = area.cut_top(prose_height(canvas, area.w - 44, words) + 12, 5);
        const auto place = std::find(picked_.begin(), picked_.end(), i) - picked_.begin();
        const bool picked = place < std::ssize(picked_);
        const bool pressed = !study.solved() && pressed_region(ui, box, "option " + option_letter(i));
        if (!study.solved() && ImGui::IsItemHovered()) canvas.fill(box, palette.well, 7);
        const Colour edge = !picked                                        ? palette.rule
                            : study.solved()                               ? palette.good
                            : ordering || question.exercise->is_prediction ? palette.ink
                                                                           : palette.bad;
        canvas.outline(box, edge, picked ? 1.8F : 1, 7);
        const Point badge{box.x + 17, box.y + 16};
        canvas.dot(badge, 9.5F, picked ? edge : palette.well);
        canvas.text(badge, ordering && picked ? std::to_string(place + 1) : option_letter(i),
                    canvas.tick().bold().centred().in(picked ? palette.card : palette.soft_ink));
        draw_prose(canvas, {box.x + 34, box.y + 6, box.w - 44, box.h}, words);
        canvas.drawing.paragraphs.back().insert(0, option_letter(i) + ": ");
        if (!pressed) continue;
        if (!ordering) {
            picked_ = {i};
            given = option_letter(i);
        } else if (picked) {
            picked_.erase(picked_.begin() + place);
        } else {
            picked_.push_back(i);
        }
    }
    area.cut_top(4);
    if (!ordering || study.solved()) return given;
    Rect row = area.cut_top(control_height, 9);
    if (check_pressed(ui, row, picked_.size() == question.options.size())) given = order_text(picked_);
    if (right_button(ui, row, "Clear", "Starts the order again.",
                     picked_.empty() ? Emphasis::Disabled : Emphasis::Plain))
        picked_.clear();
    canvas.text(row, "Click them from first to last.", canvas.note());
    return given;
}

void AnswerInput::cut_matrix(Ui& ui, Canvas& canvas, Rect& area, const Study& study) {
    const Question& question = *study.question();
    const Run& run = question.scope.run();
    const NodeId id =
        lesson_tensor(run.graph(), question.scope.focus().call, question.scope.plain(question.exercise->matrix));
    const TensorView& tensor = run.trace()[id];
    const Index columns = tensor.shape.columns.size;
    const Index owners = std::ssize(question.scope.evaluate(question.exercise->answer).ranges());
    std::vector<Range> ranges = read_ranges(typed_, owners).value.value_or(std::vector<Range>{});
    owner_ = std::min<Index>({owner_, std::ssize(ranges), owners - 1});
    const auto owner_name = [&](Index owner) {
        return owners == 1 ? "your answer" : fmt::format("{} {}", question.exercise->owner, owner + 1);
    };
    // The hues belong to the heads.
    const auto hue = [&](Index owner) {
        if (owners > 1 && question.exercise->owner == "head") return canvas.palette.head(owner);
        return owner % 2 == 0 ? canvas.palette.ink : canvas.palette.faint_ink;
    };

    if (!study.solved()) {
        cut_paragraph(canvas, area,
                      {{owners == 1 ? "Drag across the columns of " : "Drag across your answer for ", canvas.note()},
                       {owner_name(owner_),
                        canvas.note().bold().in(canvas.palette.ink),
                        {},
                        {},
                        canvas.palette.tint(hue(owner_), 0.35F)},
                       {", or type the columns.", canvas.note()}});
    }
    ui.shows_run = true;
    const Rect bands = area.cut_top(18, 2);
    const Rect grid =
        area.cut_top(std::min(120.0F, (area.w > 600 ? 20.0F : 15.0F) * static_cast<float>(tensor.shape.rows.size)));
    const Rect labels = area.cut_top(16);
    const float pitch = grid.w / static_cast<float>(columns);
    const float scale = scale_of(in_floats(tensor).values);
    draw_cells(canvas, grid, tensor.shape.rows.size, columns, scale, [&](Index row, Index column) {
        return tensor.at({0, row, column});
    });
    const auto every = static_cast<Index>(std::ceil(20 / pitch));
    for (Index column = 0; column < columns; column += every)
        canvas.text(Point{grid.x + (static_cast<float>(column) + 0.5F) * pitch, labels.centre().y},
                    std::to_string(column), canvas.tick().centred());
    Rect caption = area.cut_top(16, 6);
    cut_legend(canvas, caption, scale);
    canvas.text(caption, title_of(run, id) + ": " + axes_text(tensor.shape.rows, tensor.shape.columns), canvas.tick());
    for (Index owner = 0; owner < std::ssize(ranges); ++owner) {
        const Rect band = Rect{grid.x + static_cast<float>(ranges[owner].first) * pitch, bands.y,
                               static_cast<float>(ranges[owner].size) * pitch, bands.h}
                              .within(bands)
                              .inset(1, 0);
        if (band.w <= 0) continue;
        canvas.fill(band, hue(owner), 4);
        canvas.outline({band.x, grid.y, band.w, grid.h}, hue(owner), 2, 2);
        canvas.text(band, band.w > 50 ? owner_name(owner) : std::to_string(owner + 1),
                    canvas.tick().bold().centred().in(Palette::ink_on(hue(owner))));
        if (!study.solved() && pressed_region(ui, band, "repaint " + owner_name(owner), "Paint these columns again"))
            owner_ = owner;
    }
    if (study.solved()) return;

    for (Index column = 0; ui.lists_controls && column < columns; ++column)
        ui.controls.push_back(
            {fmt::format("column {}", column), {grid.x + static_cast<float>(column) * pitch, grid.y, pitch, grid.h}});
    pressed_region(ui, grid, "matrix to paint");
    const Index under = static_cast<Index>(
        std::clamp((ImGui::GetIO().MousePos.x - grid.x) / pitch, 0.0F, static_cast<float>(columns - 1)));
    if (ImGui::IsItemActivated()) stroke_from_ = under;
    if (!ImGui::IsItemActive() && !ImGui::IsItemDeactivated()) return;
    ranges.resize(std::max<Index>(std::ssize(ranges), owner_ + 1));
    ranges[owner_] = {std::min(stroke_from_, under), std::abs(under - stroke_from_) + 1};
    typed_ = ranges_text(ranges);
    if (ImGui::IsItemDeactivated()) owner_ = (owner_ + 1) % owners;
}

void AnswerInput::cut_setting(Ui& ui, Canvas& canvas, Rect& area, const std::string& key) {
    const Setting& setting = setting_named(key);
    const std::string value = ui.scene().text_in_use(setting, ui.view().run.request.setup);
    Rect row = area.cut_top(control_height, 5);
    const Rect label = row.cut_left(row.w * 0.42F, 6);
    canvas.text(label, setting.label, canvas.body());
    canvas.tip(label, setting.help);
    if (setting.kind == Setting::Kind::Choice) {
        place_at(row);
        if (const auto chosen = dropdown(ui, "goal " + key, value, setting.choices, setting.help, row.w))
            ui.apply({{key, setting.choices[*chosen]}});
        return;
    }
    for (const Index direction :
         setting.kind == Setting::Kind::Integer ? std::vector<Index>{-1, 1} : std::vector<Index>{}) {
        place_at(direction < 0 ? row.cut_left(control_height, 4) : row.cut_right(control_height, 4));
        if (button(ui, fmt::format("{0}##goal {1} {0}", direction < 0 ? "−" : "+", key),
                   "The nearest value that gives a valid model."))
            ui.later([key, from = parse_integer(value).value_or(0), direction](Session& session) {
                step_to_next_valid(session, key, from, direction);
            });
    }
    std::string& text = setting_texts_[key];
    place_at(row);
    ImGui::SetNextItemWidth(row.w);
    value_box(ui, "goal " + key, text);
    if (ImGui::IsItemDeactivatedAfterEdit()) ui.apply({{key, text}});
    if (!ImGui::IsItemActive()) text = value;
    describe_item(ui, "goal " + key, setting.help);
}

std::optional<std::string> AnswerInput::cut_box(Ui& ui, Canvas& canvas, Rect& area, const Study& study) {
    const Question& question = *study.question();
    const bool clicked = question.exercise->kind == ExerciseKind::Click;
    Rect row = area.cut_top(control_height, 9);
    bool entered = check_pressed(ui, row, !trimmed(typed_).empty());
    if (const std::string& unit = question.form.unit; !unit.empty())
        canvas.text(row.cut_right(canvas.width(unit, canvas.body()) + 4, 6), unit, canvas.body());
    place_at(row);
    ImGui::SetNextItemWidth(row.w);
    const char* hint = clicked                                            ? "Your choice"
                       : question.exercise->kind == ExerciseKind::Shape   ? "Such as 5 x 7"
                       : question.exercise->kind == ExerciseKind::Columns ? "first-last, …"
                                                                          : "Your answer";
    // After an answer that was typed and is not right, the next can be typed at once.
    if (entered_) ImGui::SetKeyboardFocusHere();
    entered_ =
        text_box(ui, "answer", hint, typed_, ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    entered = entered || entered_;
    describe_item(ui, "answer", question.how_to_answer());
    return entered && !trimmed(typed_).empty() ? std::optional(typed_) : std::nullopt;
}

std::optional<std::string> AnswerInput::cut(Ui& ui, const TextSetter& setter, Rect& area, const Study& study) {
    const Question& question = *study.question();
    const Exercise& exercise = *question.exercise;
    Canvas& canvas = setter.canvas;
    if (!question.options.empty()) return cut_options(ui, setter, area, study);
    if (!exercise.matrix.empty()) cut_matrix(ui, canvas, area, study);
    const std::string live = typed_from_scene(question, ui.view());
    for (const std::string& key : exercise.allow) cut_setting(ui, canvas, area, key);
    if (study.solved()) return std::nullopt;
    if (exercise.kind == ExerciseKind::Tensors) return file_.cut(ui, canvas, area, question);
    if (exercise.kind == ExerciseKind::Goal) {
        Rect row = area.cut_top(control_height, 9);
        const bool pressed = check_pressed(ui, row, !live.empty());
        canvas.text(row, !live.empty() ? "Check it when the goal is met." : first_move(exercise), canvas.note());
        return pressed ? std::optional(live) : std::nullopt;
    }
    // The first frame may still show the scene of the step before, which is nobody's answer.
    if (from_scene_ && live != *from_scene_ && !live.empty()) {
        typed_ = live.starts_with("pass1.layer1.") && ui.view().run.spec().executed_layers() == 1
                     ? live.substr(std::string_view("pass1.layer1.").size())
                     : live;
    }
    from_scene_ = live;
    if (exercise.kind == ExerciseKind::Click)
        cut_paragraph(canvas, area, {{"Click it in the picture, then press Check.", canvas.note()}});
    if (exercise.kind == ExerciseKind::Cell || exercise.kind == ExerciseKind::Number)
        cut_paragraph(
            canvas, area,
            {{question.how_to_answer() + " You may type the working: 2*3 + 4 means 2 × 3 + 4.", canvas.note()}});
    return cut_box(ui, canvas, area, study);
}

}  // namespace blockscope
