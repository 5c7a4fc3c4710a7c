#include "app/ui/pages/classroom/essay_box.h"

#include <utility>

#include "app/course/classroom/assignment/attached_scene.h"
#include "app/course/classroom/assignment/hand_in.h"
#include "app/draw/text/prose.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/widgets/autosave.h"
#include "app/ui/widgets/text_box.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

void open_beside_essay(Session& session, const Scene& scene) {
    session.open(scene.with({setting::page.to("class"), setting::course.to(session.scene().get(setting::course)),
                             setting::assignment.to(session.scene().get(setting::assignment))}));
}

}  // namespace

EssayBox::EssayBox(Ui& ui, ProgressStore& store, const Assignment& assignment, std::size_t index)
    : session_(ui.session),
      store_(store),
      question_(assignment.explain[index]),
      key_(explanation_keys(assignment, store.progress())[index]),
      seen_(stored()),
      own_(seen_) {
    open_scene(ui);
}

EssayBox::~EssayBox() {
    session_.limit_undo(false);
    if (attaching_) take_attached();
    save();
}

OpenAnswer EssayBox::stored() const {
    const auto found = store_.progress().explanations.find(key_);
    return found == store_.progress().explanations.end() ? OpenAnswer{} : found->second;
}

void EssayBox::open_scene(Ui& ui) {
    shown_.reset();
    const auto read = [attached = own_.scene, start = question_.scene] {
        return attached.empty() ? start : parse_received_scene(attached, "The attached scene");
    };
    opening_.send(ui, errand(read, [](Ui& now, const Scene& scene) {
                      now.later([scene](Session& session) { open_beside_essay(session, scene); });
                  }));
}

void EssayBox::follow_scene(Ui& ui) {
    const Scene scene = scene_to_attach(ui.scene());
    // A scene that could not be opened stays attached until the student changes the one on show.
    const bool changed = shown_ ? scene != *shown_ : own_.scene.empty();
    // Whatever is on show gets attached, so Undo must not bring back another question's scene.
    if (!shown_) session_.limit_undo(true);
    begun_ = begun_ || (changed && shown_);
    shown_ = scene;
    if (!changed) return;
    attaching_ = session_.scheduler().queue(
        [library = session_.library(), scene] { return scene_text(with_models_carried(library, scene)); });
}

void EssayBox::take_attached() {
    try {
        own_.scene = attaching_.take();
        trouble_.clear();
    } catch (const InputError& error) {
        trouble_ = std::string("The scene on show cannot be attached. ") + error.what();
    }
}

bool EssayBox::unsaved() const {
    return own_ != seen_ && (begun_ || !own_.text.empty() || seen_ != OpenAnswer{});
}

void EssayBox::save() {
    if (!unsaved() || store_.has_left()) return;
    own_.question = question_.question;
    store_.explain(key_, seen_, own_);
    seen_ = own_;
}

void EssayBox::wait() {
    const bool attached = attaching_.ready();
    if (attached) take_attached();
    if (attached || !away_) save();
    if (!std::exchange(away_, true)) session_.limit_undo(false);
}

void EssayBox::update(Ui& ui) {
    if (attaching_.ready()) take_attached();
    // The scene on show is not yet this question's.
    if (opening_.busy()) return opening_.follow(ui);
    if (std::exchange(away_, false)) {
        if (const Scene scene = scene_to_attach(ui.scene()); scene != shown_) {
            displaced_ = scene;
            return open_scene(ui);
        }
        session_.limit_undo(true);
    }
    follow_scene(ui);
    if (!may_replace_texts(ui)) return;
    if (autosave_.due(ui, unsaved())) save();
    if (const OpenAnswer now = stored(); now != seen_ && !unsaved() && !attaching_) {
        const OpenAnswer before = std::exchange(own_, seen_ = now);
        ui.texts_replaced = ui.texts_replaced || before.text != now.text;
        if (before.scene != now.scene) open_scene(ui);
    }
}

float EssayBox::draw(Ui& ui, Canvas& canvas, Rect area) {
    cut_subheading(canvas, area, "Explain why");
    cut_paragraph(canvas, area, {{question_.question, canvas.body().sized(14.5F)}}, 8);
    if (!own_.question.empty() && own_.question != question_.question) {
        cut_paragraph(canvas, area,
                      {{"This question has changed since you answered it. It was: " + own_.question,
                        canvas.note().in(canvas.palette.warning)}},
                      6);
    }
    const Rect box = area.cut_top(110, 6);
    ImGui::SetCursorScreenPos({box.x, box.y});
    if (text_box(ui, "explanation", "", own_.text, 0, {box.w, box.h})) ui.wake_in(0);
    describe_item(ui, "explanation", "In your own words. Enter starts a new line.");
    cut_paragraph(canvas, area,
                  {{"Your teacher reads this; it is not marked. Set the model up so that it shows what you mean: the "
                    "scene as you leave it on this page is attached.",
                    canvas.note()}},
                  8);
    if (!trouble_.empty()) cut_paragraph(canvas, area, {{trouble_, canvas.note().in(canvas.palette.bad)}}, 8);
    if (displaced_) {
        Rect row = area.cut_top(control_height, 8);
        if (left_button(ui, row, "Attach the scene from the other page##Attach other scene",
                        "Your attached scene is back on show. This puts the one that was open just now in its place."))
            ui.later([scene = *std::exchange(displaced_, {})](Session& session) { open_beside_essay(session, scene); });
    }
    // The box does not wrap, so a long line is shown again here in full.
    if (canvas.width(own_.text, canvas.body()) > box.w) cut_paragraph(canvas, area, {{own_.text, canvas.body()}});
    return area.y;
}

}  // namespace blockscope
