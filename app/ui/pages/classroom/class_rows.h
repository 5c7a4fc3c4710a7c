#pragma once

#include "app/course/format/course.h"
#include "app/course/progress/progress.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {

/// A line of text that fills the row. Says whether Enter was pressed in it.
bool text_row(Ui& ui, Rect row, const std::string& name, const char* hint, std::string& text, std::string_view tip);

/// Makes all of `row` a button, and says whether it was clicked.
bool row_button(Ui& ui, Canvas& canvas, Rect row, const std::string& name, std::string_view tip = {});
/// The same, with a small box that is taken off the row's left. The caller writes the label in the rest.
bool tick_box(Ui& ui, Canvas& canvas, Rect& row, const std::string& name, bool ticked, std::string_view tip = {});

/// As show_scrolling(), for rows that are cut off the top of the area and may hold widgets.
void show_scrolling_rows(Ui& ui, const std::string& name, Rect area, const std::function<void(Canvas&, Rect&)>& cut);

/// "4. Heads". Units set an order of their own, so a course that has them shows no numbers.
std::string numbered_title(const Course& course, const Lesson& lesson);

/// A bold line at the top of `area`.
void cut_subheading(Canvas& canvas, Rect& area, const std::string& text);

Colour colour_of_status(const Palette& palette, ExerciseStatus status);
/// A square with the status's colour and its own sign.
void draw_status(Canvas& canvas, Rect box, ExerciseStatus status);

}  // namespace blockscope
