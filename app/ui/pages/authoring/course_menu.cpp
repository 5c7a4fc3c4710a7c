#include "app/course/format/lesson_template.h"
#include "app/course/study/study.h"
#include "app/platform/abilities.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/receipt.h"

namespace blockscope {
namespace {

class CourseMenu final : public Background {
public:
    void update(Ui& ui) override {
        ui.file_menu.push_back(
            {"Open course folder…", "A folder of your own lessons.", [this](Ui& /*now*/) { ask_for_folder(); }});
        ui.file_menu.push_back({"New lesson…", "Writes a working lesson to start from, and opens it.",
                                [this](Ui& /*now*/) { ask_for_new_lesson(); }});
        if (ui.scene().has(setting::course)) {
            ui.file_menu.push_back({"Built-in course", "Leaves your own lessons.", [](Ui& now) {
                                        now.apply({setting::page.to("lessons"), setting::course.reset(),
                                                   setting::lesson.reset(), setting::lesson_step.reset()});
                                    }});
        }
        dialog_.draw(ui);
        receipt_.show(ui);
    }

private:
    void ask_for_folder() {
        dialog_.ask({FileRequest::Mode::OpenFolder, "Open a course folder"}, [](Ui& /*ui*/, const Path& path) {
            return errand([path] { return changes_to_study(path); },
                          [](Ui& ui, const Changes& changes) { ui.apply(changes); });
        });
    }

    void ask_for_new_lesson() {
        dialog_.ask({FileRequest::Mode::SaveFile, "New lesson", "my-lesson.md", {".md"}},
                    [this](Ui& /*ui*/, const Path& path) {
                        const auto write = [path] {
                            const Path file = write_lesson_template(path);
                            return std::pair(file, changes_to_study(file));
                        };
                        return errand(write, [this](Ui& ui, const std::pair<Path, Changes>& made) {
                            ui.apply(made.second);
                            receipt_.say(ui, "Edit " + made.first.string() + " in a text editor. " +
                                                 (follows_opened_files() ? "The window follows each save."
                                                                         : "Drop it here again after each save."));
                        });
                    });
    }

    FileDialog dialog_;
    Receipt receipt_;
};

}  // namespace

void add_course_menu(Contents& contents) {
    contents.panels.push_back(std::make_unique<CourseMenu>());
}

}  // namespace blockscope
