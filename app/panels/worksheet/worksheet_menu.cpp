#include "app/panels/worksheet/worksheet_menu.h"

#include <fmt/core.h>

#include <set>

#include "app/panels/file_dialog.h"
#include "app/panels/files/files.h"
#include "app/panels/widgets.h"
#include "app/worksheet/worksheet.h"
#include "engine/base/text.h"
#include "engine/io/files.h"

namespace blockscope {
namespace {

/// A card that saves a sheet, or its key, for the lessons ticked in the open course.
class WorksheetMenu final : public Background {
public:
    void update(Ui& ui) override {
        ui.file_menu.push_back({"Worksheet…", "The exercises of some lessons to print, and their key. (Ctrl+P)",
                                [this](Ui& now) { open(now); }});
        if (ui.pressed("p", true)) open(ui);
        if (ui.pressed("escape")) open_ = false;
        if (open_) draw_card(ui);
        dialog_.draw(ui);
        receipt_.show(ui);
    }

private:
    void open(Ui& ui) {
        reporting_errors(ui, [this](Lab& lab) {
            course_ = load_course(lab.scene().text("course"));
            std::erase_if(course_.lessons, [](const Lesson& lesson) { return lesson.exercises.empty(); });
            if (course_.lessons.empty())
                throw InputError(course_.problems.empty() ? "This course has no exercises to print."
                                                          : course_.problems.front());
            std::erase_if(ticked_, [&](const std::string& lesson) { return course_.find_lesson(lesson) == nullptr; });
            if (course_.find_lesson(lab.scene().text("lesson")) != nullptr && ticked_.size() < 2)
                ticked_ = {lab.scene().text("lesson")};
            open_ = true;
        });
    }

    void draw_lessons(Ui& ui) {
        const float rows = ImGui::GetFrameHeightWithSpacing() * static_cast<float>(course_.lessons.size());
        ImGui::BeginChild("lessons", {0, std::min(rows, std::max(90.0F, ImGui::GetIO().DisplaySize.y - 290))});
        for (const Lesson& lesson : course_.lessons) {
            bool ticked = ticked_.contains(lesson.id);
            const std::string number = lesson.number ? fmt::format("{}. ", *lesson.number) : "";
            if (ImGui::Checkbox(fmt::format("{}{}##{}", number, lesson.title, lesson.id).c_str(), &ticked)) {
                if (ticked_.erase(lesson.id) == 0) ticked_.insert(lesson.id);
            }
            describe_item(ui, "worksheet lesson " + lesson.id, counted(std::ssize(lesson.exercises), "exercise"));
        }
        ImGui::EndChild();
    }

    void draw_card(Ui& ui) {
        begin_card(ui, "##worksheet", {ImGui::GetIO().DisplaySize.x, 80}, 470, ui.palette().faint_ink, true);
        ImGui::AlignTextToFramePadding();
        heading(ui, "Worksheet");
        ImGui::SameLine(ImGui::GetContentRegionMax().x - button_width("Close"));
        if (button(ui, "Close##Close worksheet", "(Esc)")) open_ = false;
        wrapped_text("Tick the lessons, save the sheet, and print it from a web browser.", ui.palette().soft_ink);
        draw_lessons(ui);
        ImGui::Separator();
        seed_ += stepper(ui, "Variant", std::to_string(seed_),
                         "The seed: another one gives other numbers. It is printed on the sheet.", seed_ > 1);
        const Emphasis possible = ticked_.empty() ? Emphasis::Disabled : Emphasis::Plain;
        ImGui::SameLine(0, 16);
        if (button(ui, "Save sheet…", "The questions, with room to answer.",
                   ticked_.empty() ? possible : Emphasis::Strong))
            ask_to_save(false);
        ImGui::SameLine();
        if (button(ui, "Save key…", "The same variant's answers, worked solutions and likely mistakes.", possible))
            ask_to_save(true);
        ImGui::End();
    }

    void ask_to_save(bool key) {
        open_ = false;
        const std::string stem = ticked_.size() == 1 ? *ticked_.begin() : "worksheet";
        dialog_.ask({FileQuestion::Mode::SaveFile,
                     key ? "Save the key" : "Save the worksheet",
                     fmt::format("{}-seed-{}{}.html", stem, seed_, key ? "-key" : ""),
                     {".html"},
                     [this, key](Ui& ui, const std::filesystem::path& path) {
                         std::vector<const Lesson*> lessons;
                         for (const Lesson& lesson : course_.lessons) {
                             if (ticked_.contains(lesson.id)) lessons.push_back(&lesson);
                         }
                         write_file_atomically(path, worksheet_html(worksheet_of_lessons(lessons, seed_), key));
                         receipt_.say(ui, "Saved " + path.string());
                         // The key is usually wanted next.
                         open_ = !key;
                     }});
    }

    bool open_ = false;
    Course course_;
    std::set<std::string> ticked_;
    Index seed_ = 1;
    FileDialog dialog_;
    Receipt receipt_;
};

}  // namespace

void add_worksheets(Contents& contents) {
    contents.panels.push_back(std::make_unique<WorksheetMenu>());
}

}  // namespace blockscope
