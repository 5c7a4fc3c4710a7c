#pragma once

#include "app/course/format/course_watch.h"
#include "app/ui/frame/panel.h"
#include "app/ui/pages/course/course_map.h"
#include "app/ui/pages/course/step_view.h"

namespace blockscope {

/// The course map, or the step that the scene's `course`, `lesson` and `lesson_step` name. It owns the Study.
class LessonPanel final : public Panel {
public:
    LessonPanel();

    void update(Ui& ui) override;
    void draw(Ui& ui, Rect area) override;
    std::string subtitle(const Ui& ui) const override;

    /// Null before its first update.
    Study* study() const { return study_.get(); }
    /// False while the scene's course is being read.
    bool has_course() const { return !reading_; }

private:
    void open_course(Ui& ui);
    void read_course(Ui& ui, const std::string& path);
    void follow_place(Ui& ui);
    void open_place(Ui& ui);
    void watch_files(Ui& ui);
    void follow_saves(Ui& ui);
    /// Throws an InputError, and changes nothing, if the open step does not work as it is now written.
    void reload(Ui& ui);
    void add_notices(Ui& ui);
    void follow_last_name(Ui& ui);
    /// Says whether it did.
    bool offer_last_name(Ui& ui);

    /// Outlasts each reload, so that a save repeats no slow work.
    std::shared_ptr<LessonRunner> runner_ = std::make_shared<LessonRunner>();
    LessonRunner::Gathered gathered_;
    std::shared_ptr<Study> study_;
    /// Nothing before the first frame. While it is `reading_`, the study is still that of the course before.
    std::optional<std::string> course_path_;
    bool reading_ = false;
    Errands errands_;
    /// Only for `look_`, which gives the course as it is now written if its files have changed.
    std::shared_ptr<CourseWatch> watch_;
    Future<std::shared_ptr<Study>> look_;
    double next_look_ = 0;
    double watched_until_ = 0;
    std::shared_ptr<Study> to_reload_;
    /// For the runner to work out the step that was asked for.
    bool waiting_ = false;
    /// The step that could not be opened, to return to once it is mended.
    CoursePlace failed_;
    /// The lesson and the step, as the scene named them when they were opened.
    std::optional<CoursePlace> opened_;
    /// Why the course, and why the step, could not be opened.
    std::string course_problem_;
    std::string problem_;
    std::vector<std::string> notices_;
    bool first_frame_ = true;
    CourseMap map_;
    StepView step_;
    /// Who last worked under a name, looked up once; empty when the offer has been answered.
    std::optional<std::string> last_name_;
};

}  // namespace blockscope
