#include "app/ui/pages/classroom/marks_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/course/answers/typed_text.h"
#include "app/course/classroom/assignment/attached_scene.h"
#include "app/draw/text/prose.h"
#include "app/session/scene/scene_file.h"
#include "app/session/settings/course_settings.h"
#include "app/ui/pages/classroom/class_rows.h"
#include "app/ui/pages/files/files.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr std::size_t max_reported = 5;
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

void cut_most_missed(Canvas& canvas, Rect& area, const ClassMarks& marks) {
    const std::vector<std::size_t> missed = marks.most_missed();
    if (!missed.empty()) cut_subheading(canvas, area, "Most missed");
    for (std::size_t rank = 0; rank < std::min(missed.size(), max_reported); ++rank) {
        Rect row = area.cut_top(20, 3);
        const MarkedExercise& exercise = marks.exercises[missed[rank]];
        const Rect name = row.cut_left(report_label_width + report_points_width + 8, 8);
        canvas.text(name, marked_title(marks, missed[rank]), canvas.body());
        canvas.tip(name, fmt::format("{}\nFrom \"{}\". Its id is {}.", exercise.title, exercise.lesson, exercise.id));
        const float each = row.w / static_cast<float>(marks.students.size());
        for (const ExerciseStatus status : all_statuses) {
            const Index count = marks.count(missed[rank], status);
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
}

void cut_common_mistakes(Canvas& canvas, Rect& area, const ClassMarks& marks) {
    if (!marks.mistakes.empty()) cut_subheading(canvas, area, "Commonest mistakes");
    for (std::size_t rank = 0; rank < std::min(marks.mistakes.size(), max_reported); ++rank) {
        const CommonMistake& each = marks.mistakes[rank];
        const auto exercise = std::ranges::find(marks.exercises, each.exercise, &MarkedExercise::id);
        Rect words = area;
        canvas.text(words.cut_left(92, 6).cut_top(19), counted(each.students, "student"), canvas.body().bold());
        cut_paragraph(canvas, words,
                      {{quoted_answer(each.example), canvas.body().bold()},
                       {fmt::format(" in exercise {}, {}", exercise - marks.exercises.begin() + 1, exercise->title),
                        canvas.body()}},
                      0);
        if (!each.feedback.empty()) cut_paragraph(canvas, words, {{each.feedback, canvas.note()}}, 0);
        area.cut_top(words.y - area.y, 4);
    }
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

float draw_marks_report(Ui& ui, Canvas& canvas, Rect area, const ClassMarks& marks, ReportHeights* heights) {
    ReportHeights for_one_frame;
    ReportHeights& kept = heights != nullptr ? *heights : for_one_frame;
    if (kept.width != area.w) kept = {area.w};
    if (marks.marked() == 0) {
        cut_paragraph(canvas, area, {{"This folder holds no file that can be marked.", canvas.body()}});
    } else if (!marks.exercises.empty()) {
        cut_class_summary(canvas, area, marks);
        cut_status_legend(canvas, area);
    }
    cut_most_missed(canvas, area, marks);
    cut_common_mistakes(canvas, area, marks);
    if (marks.students.empty()) return area.y;
    cut_students(canvas, area, marks, kept);
    for (std::size_t i = 0; i < marks.explain.size(); ++i) cut_explanations(ui, canvas, area, marks, i, kept);
    return area.y;
}

}  // namespace blockscope
