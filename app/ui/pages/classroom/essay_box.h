#pragma once

#include "app/course/classroom/assignment/assignment.h"
#include "app/course/progress/store.h"
#include "app/ui/frame/errands.h"
#include "app/ui/widgets/autosave.h"

namespace blockscope {

/// A student's answer to one "explain why": their words, and the scene as they leave it. It saves only what was changed
/// here, and follows what other windows change.
class EssayBox {
public:
    /// Opens the attached scene, or the question's. The session and the store must outlive it.
    EssayBox(Ui& ui, ProgressStore& store, const Assignment& assignment, std::size_t index);
    EssayBox(const EssayBox&) = delete;
    EssayBox& operator=(const EssayBox&) = delete;
    ~EssayBox();

    void update(Ui& ui);
    /// For each frame in which another page is on show. Whatever happens to the scene there is not attached.
    void wait();
    /// Ending it now would wait for the disk.
    bool busy() const { return attaching_ && !attaching_.ready(); }
    float draw(Ui& ui, Canvas& canvas, Rect area);

private:
    OpenAnswer stored() const;
    void open_scene(Ui& ui);
    void follow_scene(Ui& ui);
    void take_attached();
    bool unsaved() const;
    void save();

    Session& session_;
    ProgressStore& store_;
    OpenQuestion question_;
    QuestionKey key_;
    /// What the store held when last seen, and that with the changes made here since.
    OpenAnswer seen_;
    OpenAnswer own_;
    /// The scene on show as of the last frame; nothing until the attached one has been opened.
    std::optional<Scene> shown_;
    /// Whether the student has changed the scene. Only looking at the question saves nothing.
    bool begun_ = false;
    bool away_ = false;
    /// What was open on coming back from another page, which the student may want to attach.
    std::optional<Scene> displaced_;
    std::string trouble_;
    Autosave autosave_;
    /// A scene's text depends on where its checkpoint lies, so it is read and written away from the frame.
    Errands opening_;
    Future<std::string> attaching_;
};

}  // namespace blockscope
