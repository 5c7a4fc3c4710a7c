#include <fmt/core.h>

#include <set>

#include "app/course/worksheet/worksheet.h"
#include "app/platform/files.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/pages/files/saving_card.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Saves a sheet, or its key, for the lessons ticked in the open course.
class WorksheetMenu final : public SavingCard {
public:
    WorksheetMenu() : SavingCard("Worksheet", "The exercises of some lessons to print, and their key.", 'p') {}

private:
    Errand prepare(const Scene& scene) override {
        return errand([path = scene.get(setting::course)] { return load_course(path); },
                      [this](Ui& ui, Course course) { offer(ui.scene(), std::move(course)); });
    }

    void offer(const Scene& scene, Course course) {
        std::erase_if(course.lessons, [](const Lesson& lesson) { return lesson.exercises.empty(); });
        if (course.lessons.empty())
            throw InputError(course.problems.empty() ? "This course has no exercises to print."
                                                     : course.problems.front());
        std::erase_if(ticked_, [&](const std::string& lesson) { return course.find_lesson(lesson) == nullptr; });
        if (course.find_lesson(scene.get(setting::lesson)) != nullptr && ticked_.size() < 2)
            ticked_ = {scene.get(setting::lesson)};
        course_ = std::make_shared<const Course>(std::move(course));
    }

    void draw_lessons(Ui& ui) {
        constexpr float pitch = 24;
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const Rect area{corner.x, corner.y + 3, ImGui::GetContentRegionAvail().x - 8,
                        std::min(pitch * static_cast<float>(course_->lessons.size()),
                                 std::max(90.0F, ImGui::GetIO().DisplaySize.y - 250))};
        show_scrolling_rows(ui, "lessons", area, [&](Canvas& canvas, Rect& inside) {
            for (const Lesson& lesson : course_->lessons) {
                Rect row = inside.cut_top(pitch);
                if (tick_box(ui, canvas, row, "worksheet lesson " + lesson.id, ticked_.contains(lesson.id)) &&
                    ticked_.erase(lesson.id) == 0)
                    ticked_.insert(lesson.id);
                canvas.text(row.cut_right(76, 4), counted(std::ssize(lesson.exercises), "exercise"),
                            canvas.note().right());
                canvas.text(row, numbered_title(*course_, lesson), canvas.body());
            }
        });
    }

    void draw_inside(Ui& ui) override {
        wrapped_text("Tick the lessons, save the sheet, and print it from a web browser.", ui.palette().soft_ink);
        draw_lessons(ui);
        ImGui::Separator();
        seed_ += stepper(ui, "Variant", std::to_string(seed_),
                         "The seed: another one gives other numbers. It is printed on the sheet.", seed_ > 1);
        const Emphasis possible = ticked_.empty() ? Emphasis::Disabled : Emphasis::Plain;
        ImGui::SameLine(0, 16);
        if (button(ui, "Save sheet…", "The questions, with room to answer.",
                   ticked_.empty() ? possible : Emphasis::Strong))
            ask_for_sheet(false);
        ImGui::SameLine();
        if (button(ui, "Save key…", "The same variant's answers, worked solutions and likely mistakes.", possible))
            ask_for_sheet(true);
    }

    void ask_for_sheet(bool key) {
        std::vector<const Lesson*> lessons;
        for (const Lesson& lesson : course_->lessons) {
            if (ticked_.contains(lesson.id)) lessons.push_back(&lesson);
        }
        const auto plan = [course = course_, sheet = worksheet_of_lessons(lessons, seed_), key](
                              Ui& /*ui*/, const Path& path) -> Writing {
            // The sheet points into the course.
            return [course, sheet, key, path]() -> Steps<> {
                const std::string html = co_await worksheet_html(sheet, key);
                write_file_atomically(path, html);
            };
        };
        const std::string stem = ticked_.size() == 1 ? *ticked_.begin() : "worksheet";
        // After the sheet, the key is usually wanted.
        ask_to_save(key ? "Save the key" : "Save the worksheet",
                    fmt::format("{}-seed-{}{}.html", stem, seed_, key ? "-key" : ""), plan, !key);
    }

    std::shared_ptr<const Course> course_;
    std::set<std::string> ticked_;
    Index seed_ = 1;
};

}  // namespace

void add_worksheets(Contents& contents) {
    contents.panels.push_back(std::make_unique<WorksheetMenu>());
}

}  // namespace blockscope
