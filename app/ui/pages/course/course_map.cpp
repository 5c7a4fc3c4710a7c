#include "app/ui/pages/course/course_map.h"

#include <fmt/core.h>
#include <imgui.h>

#include <utility>

#include "app/draw/text/prose.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr const char* default_profile_name = "Guest";

/// The extra exercises are not counted, since no step leads to them.
std::string lesson_status(const Study& study, const Lesson& lesson) {
    Index asked = 0;
    Index solved = 0;
    for (const Exercise& exercise : lesson.exercises) {
        if (exercise.extra) continue;
        ++asked;
        if (status_of(study.progress().attempts_at_exercise(exercise.id)) >= ExerciseStatus::RightAfterHelp) ++solved;
    }
    const Index done = study.steps_done(lesson);
    const bool complete = study.progress().lessons_done.contains(lesson.id);
    if (done == 0 && !complete)
        return fmt::format("{} min{}", lesson.minutes, asked == 0 ? "" : " · " + counted(asked, "exercise"));
    return (complete ? "Complete" : fmt::format("{} of {} steps", done, lesson.steps.size())) +
           (asked == 0 ? "" : fmt::format(" · {} of {} solved", solved, asked));
}

void draw_lesson_tile(Ui& ui, Canvas& canvas, Rect tile, const Study& study, const Lesson& lesson, bool next) {
    const Palette& palette = canvas.palette;
    const bool complete = study.progress().lessons_done.contains(lesson.id);
    canvas.outline(tile, next ? palette.ink : palette.rule, next ? 1.6F : 1, 8);
    Rect inside = tile.inset(10, 7);
    const Point badge = inside.cut_left(30, 10).centre();
    canvas.dot(badge, 15, complete ? palette.good : next ? palette.ink : palette.well);
    canvas.text(badge,
                complete        ? "✓"
                : lesson.number ? std::to_string(*lesson.number)
                                : "▶",
                canvas.body().bold().centred().in(complete || next ? palette.card : palette.ink));
    canvas.text(inside.cut_top(inside.h - 18), lesson.title, canvas.body().sized(13.5F).bold());
    if (const Index done = study.steps_done(lesson); done > 0 && !complete) {
        Rect bar = inside.cut_right(70, 8).inset(0, 7);
        canvas.fill(bar, palette.rule, 2);
        canvas.fill(bar.cut_left(bar.w * static_cast<float>(done) / static_cast<float>(lesson.steps.size())),
                    palette.good, 2);
    }
    canvas.text(inside, lesson_status(study, lesson), canvas.note());
    const std::string summary = plain_text(parse_markdown(lesson.summary.text));
    canvas.hit(tile, Hit{{setting::lesson.to(lesson.id), setting::lesson_step.to(study.first_step_to_do(lesson).id),
                          setting::glossary.reset()},
                         lesson.title + (summary.empty() ? "" : "\n" + summary)});
    if (complete && ui.lists_controls) ui.controls.push_back({"complete: " + lesson.id, tile});
}

float draw_lesson_tiles(Ui& ui, Canvas& canvas, Rect area, const Study& study) {
    constexpr float gap = 7;
    for (const std::string& problem : study.course().problems)
        cut_paragraph(canvas, area, {{problem, canvas.body().in(canvas.palette.bad)}}, gap);
    const std::vector<Lesson>& lessons = study.course().lessons;
    const Index columns = area.w >= 700 && lessons.size() > 8 ? 2 : 1;
    const Index rows = std::max<Index>(1, (std::ssize(lessons) + columns - 1) / columns);
    const Point pitch{(area.w + gap) / static_cast<float>(columns),
                      std::clamp((area.h + gap - 2) / static_cast<float>(rows), 56.0F, 66.0F)};
    const std::string next = study.resume_place().value_or(CoursePlace{}).lesson;
    for (Index i = 0; i < std::ssize(lessons); ++i) {
        const Index column = i / rows;
        const Rect tile{area.x + pitch.x * static_cast<float>(column), area.y + pitch.y * static_cast<float>(i % rows),
                        pitch.x - gap, pitch.y - gap};
        draw_lesson_tile(ui, canvas, tile, study, lessons[i], lessons[i].id == next);
    }
    return area.y + pitch.y * static_cast<float>(rows) - gap;
}

}  // namespace

void CourseMap::draw_profile_popup(Ui& ui, Study& study) {
    if (!begin_menu(ui, "profiles")) return;
    std::optional<std::string> chosen;
    for (const std::string& name : profiles_) {
        const std::string label = name.empty() ? default_profile_name : name;
        if (ImGui::Selectable(fmt::format("{}##profile {}", label, name).c_str(), name == study.progress().profile))
            chosen = name;
        describe_item(ui, "profile: " + label);
    }
    ImGui::SetNextItemWidth(240);
    if (text_box(ui, "new profile", "A new name, then Enter", new_profile_, ImGuiInputTextFlags_EnterReturnsTrue) &&
        !trimmed(new_profile_).empty()) {
        chosen = std::exchange(new_profile_, "");
    }
    describe_item(ui, "new profile");
    ImGui::Separator();
    if (button(ui, LeaveDialog::label, LeaveDialog::tip)) {
        leave_.ask();
        ImGui::CloseCurrentPopup();
    }
    if (chosen) {
        try {
            study.use_profile(*chosen);
            said_.clear();
        } catch (const InputError& error) {
            said_ = error.what();
        }
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
}

void CourseMap::draw_reset_popup(Ui& ui, Study& study) {
    if (!confirmed(ui, "start afresh", "Clear your progress in the lessons? Your work on assignments stays.",
                   "Clear it"))
        return;
    errands_.send(ui,
                  errand([saved = study.store().saved()] { return saved->reset_lessons(); },
                         [this](Ui& /*now*/, const Path& kept) {
                             said_ = kept.empty() ? "" : "To get the earlier progress back, open " + kept.string();
                         }),
                  [this](Ui& /*now*/, const std::string& message) { said_ = message; });
    study.store().refresh();
}

void CourseMap::draw_buttons(Ui& ui, Rect row, Study& study) {
    place_at(row.cut_right(button_width("Start afresh"), 6));
    if (button(ui, "Start afresh", "Clears your progress in the lessons, and keeps a copy.", Emphasis::Quiet))
        ImGui::OpenPopup("start afresh");
    draw_reset_popup(ui, study);

    const std::string& profile = study.progress().profile;
    const std::string who = (profile.empty() ? default_profile_name : profile) + " ▾##Profile";
    const float width = std::min(button_width(who), 180.0F);
    place_at(row.cut_right(width, 6));
    if (button(ui, who, "On a shared computer, each person keeps their progress under their own name.", Emphasis::Plain,
               width)) {
        profiles_ = {""};
        errands_.send(ui, errand([saved = study.store().saved()] { return saved->profiles(); },
                                 [this](Ui& /*now*/, std::vector<std::string> names) {
                                     profiles_ = std::move(names);
                                     profiles_.insert(profiles_.begin(), "");
                                 }));
        ImGui::OpenPopup("profiles");
    }
    draw_profile_popup(ui, study);

    const std::optional<CoursePlace> place = study.resume_place();
    if (place) {
        const Lesson& lesson = study.course().lesson_named(place->lesson);
        const bool begun = study.steps_done(lesson) > 0 || place->step != lesson.steps.front().id;
        const std::string& title = lesson.title;
        std::string label = fmt::format("{}: {}##Resume", begun ? "Resume" : "Start", title);
        if (button_width(label) + button_width("Practise") + 12 > row.w) label = begun ? "Resume" : "Start##Resume";
        place_at(row.cut_left(button_width(label), 6));
        if (button(ui, label, title, Emphasis::Strong))
            ui.apply(
                {setting::lesson.to(place->lesson), setting::lesson_step.to(place->step), setting::glossary.reset()});
    }
    place_at(row);
    if (button(ui, "Practise", "Mixed exercises from the lessons that you have begun. What you missed comes back.",
               place ? Emphasis::Plain : Emphasis::Strong))
        ui.apply({setting::lesson.to("practice"), setting::lesson_step.reset(), setting::glossary.reset()});
}

void CourseMap::draw(Ui& ui, Rect area, Study& study) {
    draw_buttons(ui, area.cut_top(control_height, 10), study);
    show_scrolling(ui, "map", area, [&](Canvas& canvas, Rect inside) {
        if (!said_.empty()) cut_paragraph(canvas, inside, {{said_, canvas.note()}}, 8);
        return draw_lesson_tiles(ui, canvas, inside, study);
    });
}

}  // namespace blockscope
