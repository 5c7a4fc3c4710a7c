#include "app/ui/pages/classroom/marks_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/attached_scene.h"
#include "app/draw/text/prose.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr std::size_t max_mistakes_shown = 3;
constexpr float report_label_width = 170;
constexpr float report_points_width = 70;
constexpr float square_pitch = 20;

/// Takes a paragraph's room off `area`, and sets it only if that is in sight. Returns the room.
Rect cut_report_paragraph(Canvas& canvas, Rect& area, ReportHeights& heights, const void* source, float min_height,
                          const std::function<std::vector<Span>()>& words) {
    const auto [entry, fresh] = heights.known.try_emplace(source);
    if (fresh) entry->second = std::max(min_height, prose_height(canvas, area.w, words()));
    const Rect room = area.cut_top(entry->second, 4);
    if (canvas.shows(room)) draw_prose(canvas, room, words());
    return room;
}

/// "3. Share out six columns", numbered as the squares are.
std::string marked_title(const ClassMarks& marks, std::size_t exercise) {
    return fmt::format("{}. {}", exercise + 1, marks.exercises[exercise].title);
}

void cut_class_summary(Canvas& canvas, Rect& area, const ClassMarks& marks) {
    std::vector<double> points;
    for (const MarkedStudent& student : marks.students) {
        if (student.marked) points.push_back(student.points());
    }
    const double mean = std::accumulate(points.begin(), points.end(), 0.0) / static_cast<double>(points.size());
    const Index unmarked = std::ssize(marks.students) - marks.marked();
    const auto [min, max] = std::ranges::minmax(points);
    cut_paragraph(
        canvas, area,
        {{fmt::format("Mean {:.1f} of {}", mean, points_label(marks.points())), canvas.body().sized(17).bold()},
         {fmt::format("  lowest {}, highest {}", points_text(min), points_text(max)), canvas.note()},
         {unmarked == 0 ? "" : fmt::format("; {} with no hand-in, left out of these", counted(unmarked, "row")),
          canvas.note().in(canvas.palette.warning)}},
        6);
}

void cut_status_legend(Canvas& canvas, Rect& area) {
    Rect row = area.cut_top(18, 4);
    for (const ExerciseStatus status : all_statuses) {
        draw_status(canvas, row.cut_left(18, 5), status);
        row.cut_left(canvas.text(row, status_text(status), canvas.note()), 14);
    }
}

void cut_exercise_results(Canvas& canvas, Rect& area, const ClassMarks& marks, std::size_t index) {
    Rect row = area.cut_top(20, 4);
    if (!canvas.shows(row)) return;
    const MarkedExercise& exercise = marks.exercises[index];
    const Rect name = row.cut_left(std::max(report_label_width + report_points_width + 8, row.w * 0.45F), 8);
    canvas.text(name, marked_title(marks, index), canvas.body().bold());
    canvas.tip(name, fmt::format("{}\nFrom \"{}\". Its id is {}.", exercise.title, exercise.lesson, exercise.id));
    const float each = row.w / static_cast<float>(marks.students.size());
    for (const ExerciseStatus status : all_statuses) {
        const Index count = marks.count(index, status);
        if (count == 0) continue;
        const Rect bar = row.cut_left(each * static_cast<float>(count));
        const Colour colour = colour_of_status(canvas.palette, status);
        const TextStyle style = canvas.tick().centred().in(Palette::ink_on(colour));
        const std::string words = fmt::format("{} {}", count, status_text(status));
        const std::string label = canvas.width(words, style) + 6 < bar.w ? words : std::to_string(count);
        canvas.fill(bar.inset(0.5F, 0), colour, 2);
        if (canvas.width(label, style) < bar.w) canvas.text(bar.centre(), label, style);
        canvas.tip(bar, words);
    }
}

/// An exercise's commonest mistakes, each with a bar for its share of the class.
void cut_mistakes(Ui& ui, Canvas& canvas, Rect& area, const ClassReport& report, std::size_t index,
                  ReportHeights& heights) {
    const ClassMarks& marks = report.marks;
    std::size_t rank = 0;
    for (const CommonMistake& each : marks.mistakes) {
        if (each.exercise != marks.exercises[index].id) continue;
        if (++rank > max_mistakes_shown) break;
        Rect words = area;
        Rect share = words.cut_left(112, 8).inset(14, 0).cut_top(control_height);
        Rect beside = words.cut_right(button_width("Present"), 6).cut_top(control_height);
        cut_report_paragraph(canvas, words, heights, &each, control_height, [&]() -> std::vector<Span> {
            return {{quoted_answer(each.example) + "  ", canvas.body()}, {each.feedback, canvas.note()}};
        });
        area.cut_top(words.y - area.y);
        if (!canvas.shows(beside.inset(0, -control_height))) continue;
        const std::string who = counted(each.students, "student");
        canvas.text(Point{share.x, share.cut_top(19).centre().y}, who, canvas.body());
        Rect bar = share.cut_top(5);
        canvas.fill(bar, canvas.palette.well, 2);
        bar.w = std::max(2.0F, bar.w * static_cast<float>(each.students) / static_cast<float>(marks.students.size()));
        canvas.fill(bar, canvas.palette.bad, 2);
        if (right_button(ui, beside, fmt::format("Present##mistake {} {}", index + 1, rank),
                         "Shows the class this answer, and the picture that proves the right one. Esc comes back."))
            ui.mistake_to_present = {
                report.course, each.question.exercise,      each.question.seed, marks.exercises[index].title,
                who,           quoted_answer(each.example), each.feedback};
    }
}

/// The most missed exercises first. Of a whole course, only those that anyone tried.
void cut_what_to_teach(Ui& ui, Canvas& canvas, Rect& area, const ClassReport& report, ReportHeights& heights) {
    const ClassMarks& marks = report.marks;
    std::vector<std::size_t> order = marks.most_missed();
    for (std::size_t i = 0; i < marks.exercises.size(); ++i) {
        if (std::ranges::count(order, i) == 0 &&
            (!marks.title.empty() || marks.count(i, ExerciseStatus::RightFirstTry) > 0))
            order.push_back(i);
    }
    if (!order.empty()) cut_subheading(canvas, area, "What to teach next: the most missed exercises come first");
    for (const std::size_t index : order) {
        cut_exercise_results(canvas, area, marks, index);
        cut_mistakes(ui, canvas, area, report, index, heights);
        area.cut_top(4);
    }
}

void cut_people(Canvas& canvas, Rect& area, const std::vector<FilledSheet::Person>& people, const char* what,
                ReportHeights& heights) {
    if (people.empty()) return;
    cut_report_paragraph(canvas, area, heights, &people, 0, [&]() -> std::vector<Span> {
        std::vector<std::string> labels(people.size());
        std::ranges::transform(people, labels.begin(), &FilledSheet::Person::label);
        return {{fmt::format("{} ({}): ", what, people.size()), canvas.note().in(canvas.palette.warning).bold()},
                {joined(labels, "; "), canvas.note()}};
    });
}

void cut_filled_sheet(Canvas& canvas, Rect& area, const FilledSheet& sheet, ReportHeights& heights) {
    cut_paragraph(canvas, area, {{sheet.summary(), canvas.body()}});
    cut_people(canvas, area, sheet.without_submission, "In the sheet, with no submission", heights);
    cut_people(canvas, area, sheet.not_in_sheet, "Submitted, but not found in the sheet", heights);
    for (const std::string& note : sheet.notes) {
        cut_report_paragraph(canvas, area, heights, &note, 0, [&]() -> std::vector<Span> {
            return {{note, canvas.note().in(canvas.palette.warning)}};
        });
    }
    canvas.fill(area.cut_top(1, 8), canvas.palette.rule);
}

/// Takes a table row off `area`, and calls `draw` with each exercise's square if the row is in sight.
Rect cut_row_of_squares(Canvas& canvas, Rect& area, std::size_t count,
                        const std::function<void(std::size_t, Rect)>& draw) {
    const float left = report_label_width + report_points_width + 16;
    const auto per_line = static_cast<std::size_t>(std::max(1.0F, (area.w - left) / square_pitch));
    const std::size_t lines = std::max<std::size_t>(1, (count + per_line - 1) / per_line);
    const Rect row = area.cut_top(square_pitch * static_cast<float>(lines), lines > 1 ? 6 : 2);
    for (std::size_t i = 0; i < count && canvas.shows(row); ++i) {
        const std::size_t line = i / per_line;
        draw(i, Rect{row.x + left + square_pitch * static_cast<float>(i % per_line),
                     row.y + square_pitch * static_cast<float>(line), square_pitch, square_pitch}
                    .inset(1));
    }
    return {row.x, row.y, row.w, square_pitch};
}

void cut_students(Canvas& canvas, Rect& area, const ClassMarks& marks, ReportHeights& heights) {
    cut_subheading(canvas, area, "Each student, by exercise");
    Rect head = cut_row_of_squares(canvas, area, marks.exercises.size(), [&](std::size_t i, Rect box) {
        canvas.text(box.centre(), std::to_string(i + 1), canvas.tick().sized(i < 99 ? 11 : 9).centred());
        canvas.tip(box, marked_title(marks, i));
    });
    canvas.text(head.cut_left(report_label_width, 8), "name", canvas.note());
    canvas.text(head.cut_left(report_points_width - 10), "points", canvas.note().right());
    for (const MarkedStudent& student : marks.students) {
        Rect row = cut_row_of_squares(canvas, area, student.marks.size(), [&](std::size_t i, Rect box) {
            draw_status(canvas, box, student.marks[i].status);
            canvas.hit(box, [&marks, &student, i](Point) {
                std::string tip = fmt::format("{}: {}", marked_title(marks, i), status_text(student.marks[i].status));
                for (const std::string& typed : student.marks[i].typed) tip += "\n" + quoted_answer(typed);
                return Hit{{}, tip};
            });
        });
        if (canvas.shows(row)) {
            canvas.text(row.cut_left(report_label_width, 8), student.label(), canvas.body());
            canvas.text(row.cut_left(report_points_width - 10), points_text(student.points()), canvas.body().right());
        }
        if (student.notes.empty()) continue;
        // Beside the squares if there is room, and else under them.
        Rect notes = area;
        if (area.w > 500) notes.cut_left(report_label_width + report_points_width + 16);
        if (const float squares = square_pitch * static_cast<float>(student.marks.size()) + 10;
            area.w > 500 && notes.w - squares > 240) {
            notes.cut_left(squares);
            notes.y = row.y + 1;
        }
        cut_report_paragraph(canvas, notes, heights, &student.notes, 0, [&]() -> std::vector<Span> {
            return {{joined(student.notes, " "), canvas.note().in(canvas.palette.warning)}};
        });
        area.cut_top(std::max(0.0F, notes.y - area.y));
    }
}

void cut_explanations(Ui& ui, Canvas& canvas, Rect& area, const ClassMarks& marks, std::size_t index,
                      ReportHeights& heights) {
    cut_subheading(canvas, area, "Explain why (not marked)");
    cut_paragraph(canvas, area, {{marks.explain[index], canvas.note()}});
    const float beside = button_width("Open scene") + 6;
    for (std::size_t i = 0; i < marks.students.size(); ++i) {
        const OpenAnswer& given = marks.students[i].explanations[index];
        if (trimmed(given.text).empty()) continue;
        area.w -= beside;
        Rect row = cut_report_paragraph(canvas, area, heights, &given, control_height, [&]() -> std::vector<Span> {
            return {{marks.students[i].label() + ": ", canvas.body().bold()}, {given.text, canvas.body()}};
        });
        row.w = area.w += beside;
        if (!canvas.shows(row.inset(0, -control_height))) continue;
        Rect line = Rect(row).cut_top(control_height);
        if (right_button(ui, line, fmt::format("Open scene##scene {} {}", index + 1, i + 1),
                         "Opens the attached scene on the Explore page.")) {
            reporting_errors(ui, [text = given.scene](Session& session) {
                session.open(scene_to_attach(parse_received_scene(text, "The attached scene"))
                                 .with({setting::course.to(session.scene().get(setting::course))}));
            });
        }
    }
}

}  // namespace

float draw_marks_report(Ui& ui, Canvas& canvas, Rect area, const ClassReport& report, ReportHeights& kept) {
    const ClassMarks& marks = report.marks;
    if (kept.width != area.w) kept = {area.w};
    if (report.sheet != nullptr) cut_filled_sheet(canvas, area, *report.sheet, kept);
    if (marks.marked() == 0) {
        cut_paragraph(canvas, area, {{"None of these files can be marked.", canvas.body()}});
    } else if (!marks.exercises.empty()) {
        cut_class_summary(canvas, area, marks);
        cut_status_legend(canvas, area);
        cut_what_to_teach(ui, canvas, area, report, kept);
    }
    if (marks.students.empty()) return area.y;
    cut_students(canvas, area, marks, kept);
    for (std::size_t i = 0; i < marks.explain.size(); ++i) cut_explanations(ui, canvas, area, marks, i, kept);
    return area.y;
}

}  // namespace blockscope
