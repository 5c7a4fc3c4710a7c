#include "app/ui/pages/course/glossary_panel.h"

#include <imgui.h>

#include <utility>

#include "app/session/settings/course_settings.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// The term of that name comes first, then those with the letters in a name, and last those with them in the meaning.
std::vector<const GlossaryTerm*> terms_matching(const Course& course, std::string_view search) {
    const std::string wanted = lower_case(trimmed(search));
    const GlossaryTerm* named = wanted.empty() ? nullptr : course.find_term(wanted);
    const auto holds = [&](const std::string& text) {
        return wanted.empty() || lower_case(text).find(wanted) != std::string::npos;
    };
    std::vector<const GlossaryTerm*> found;
    std::vector<const GlossaryTerm*> mentions;
    if (named != nullptr) found.push_back(named);
    for (const GlossaryTerm& term : course.glossary) {
        if (&term == named) continue;
        if (holds(term.name + " " + joined(term.also, " "))) {
            found.push_back(&term);
        } else if (holds(term.meaning.text)) {
            mentions.push_back(&term);
        }
    }
    found.insert(found.end(), mentions.begin(), mentions.end());
    return found;
}

}  // namespace

GlossaryPanel::GlossaryPanel(const LessonPanel& lessons) : lessons_(lessons) {
    id = "glossary";
    title = "Glossary";
    help = "What each term means. A click on a term in a lesson looks it up here.";
}

float GlossaryPanel::draw_terms(Ui& ui, Canvas& canvas, Rect area) {
    if (std::exchange(measured_width_, area.w) != area.w) heights_.clear();
    const Course& course = lessons_.study()->course();
    const View view = ui.view();
    const std::vector<const GlossaryTerm*> found = terms_matching(course, search_);
    if (found.empty()) cut_paragraph(canvas, area, {{"No term has those letters.", canvas.note()}});
    if (ui.lists_controls && !found.empty())
        ui.controls.push_back({"first term: " + found.front()->name, {area.x, area.y, area.w, 20}});
    for (const GlossaryTerm* term : found) {
        const float top = area.y;
        float& height = heights_[term->name + term->meaning.text];
        if (height > 0 && !canvas.clip().overlaps({area.x, top, area.w, height})) {
            area.y += height;
            continue;
        }
        cut_paragraph(canvas, area,
                      {{term->name, canvas.body().sized(13.5F).bold().in(colour_of_term(canvas.palette, *term))}}, 0);
        TextSetter{canvas, course, view, 13}.cut(area, parse_markdown(term->meaning.text));
        height = area.y - top;
    }
    return area.y;
}

void GlossaryPanel::draw(Ui& ui, Rect area) {
    if (const std::string& asked = ui.scene().get(setting::glossary); asked != asked_) {
        asked_ = asked;
        search_ = asked == "all" ? "" : asked;
    }
    Rect row = area.cut_top(control_height, 8);
    if (ui.scene().has(setting::glossary) && right_button(ui, row, "Close##Close glossary", ""))
        ui.apply({setting::glossary.reset()});
    place_at(row);
    ImGui::SetNextItemWidth(row.w);
    text_box(ui, "look up", "Look up a term", search_);
    describe_item(ui, "look up");
    show_scrolling(ui, id, area, [&](Canvas& canvas, Rect inside) { return draw_terms(ui, canvas, inside); });
}

}  // namespace blockscope
