#include "app/ui/pages/present/slides.h"

#include <cmath>
#include <utility>

#include "app/course/answers/options.h"
#include "app/course/format/tensor_names.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/ui/frame/errands.h"
#include "app/ui/pages/course/step_staging.h"
#include "app/ui/pages/course/text_view.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

constexpr float largest_slide_type = 19;
constexpr float smallest_slide_type = 15;
/// For words with no panel beside them.
constexpr float lone_slide_type = 26;

/// The shape of the matrix whose columns the question asks about, if it has one that can be numbered on a slide.
std::optional<Shape> matrix_asked_about(const Question& question) {
    const Exercise& exercise = *question.exercise;
    if (exercise.kind != ExerciseKind::Columns || exercise.matrix.empty()) return std::nullopt;
    const Graph& graph = question.scope.run().graph();
    const Shape& shape =
        graph[lesson_tensor(graph, question.scope.focus().call, question.scope.plain(exercise.matrix))].shape;
    return shape.columns.size <= 24 ? std::optional(shape) : std::nullopt;
}

/// Empty cells under their columns' numbers, for the room to point at.
void cut_blank_matrix(Canvas& canvas, Rect& area, const Shape& shape) {
    const float pitch = std::min(56.0F, area.w / static_cast<float>(shape.columns.size));
    const Rect numbers = area.cut_top(30, 2);
    const Rect grid = area.cut_top(std::min(170.0F, 26 * static_cast<float>(shape.rows.size)), 12);
    const float height = grid.h / static_cast<float>(shape.rows.size);
    for (Index column = 0; column < shape.columns.size; ++column) {
        const float left = grid.x + pitch * static_cast<float>(column);
        canvas.text(Point{left + pitch / 2, numbers.centre().y + 4}, std::to_string(column),
                    canvas.note().sized(std::min(17.0F, pitch * 0.6F)).centred());
        for (Index row = 0; row < shape.rows.size; ++row)
            canvas.fill(Rect{left, grid.y + height * static_cast<float>(row), pitch, height}.inset(1),
                        canvas.palette.rule, 2);
    }
}

/// A list, or one line if they are short, which leaves more room to the picture.
RichText lettered_options(const std::vector<TextLine>& options) {
    constexpr std::size_t longest_line = 56;
    RichText list;
    TextLine line;
    for (Index i = 0; i < std::ssize(options); ++i) {
        list.push_back({TextBlock::Kind::Item, {options[i]}, option_letter(i)});
        line.push_back({.text = (i > 0 ? "\u2003\u2003 " : "") + option_letter(i) + "\u2002", .strong = true});
        line.insert(line.end(), options[i].begin(), options[i].end());
    }
    return !options.empty() && plain_text(line).size() <= longest_line + 10 * options.size()
               ? RichText{{TextBlock::Kind::Paragraph, {line}}}
               : list;
}

RichText worked_answer(const QuestionHelp& worked) {
    RichText text{{TextBlock::Kind::Paragraph, {TextLine{{.text = worked.answer, .strong = true}}}}};
    text.insert(text.end(), worked.solution.begin(), worked.solution.end());
    return text;
}

struct WordsOnSlide {
    /// Empty if there are no words.
    Rect rect;
    float size = largest_slide_type;
};

/// Short words stand above the panels, long ones beside them, and words that are `alone` in the middle.
WordsOnSlide cut_room_for_words(Rect& area, bool alone, bool revealed,
                                const std::function<float(float width, float size, bool revealed)>& height_of) {
    // Room is kept for what is held back, so that the panels stay put when it is revealed.
    const auto caption_height = [&](float size) {
        return std::max(height_of(area.w - 20, size, false), height_of(area.w - 20, size, true));
    };
    // A wide screen has more to spare at the side.
    const float tallest_caption = area.h - (area.w > 850 ? 340.0F : 280.0F);
    float size = largest_slide_type;
    while (!alone && size > smallest_slide_type + 1 && caption_height(size) > tallest_caption) --size;
    if (const float height = caption_height(size); !alone && height <= tallest_caption)
        return {height > 0 ? area.cut_top(height + 2, 6).inset(10, 0) : Rect{}, size};

    Rect words = alone ? area.inset(std::max(10.0F, (area.w - 760) / 2), 4)
                       : area.cut_left(std::round(area.w * 0.42F), 6).inset(10, 4);
    size = alone ? lone_slide_type : largest_slide_type;
    while (size > smallest_slide_type && height_of(words.w, size, revealed) > words.h) --size;
    if (alone) words.cut_top(std::round(std::max(0.0F, words.h - height_of(words.w, size, revealed)) * 0.35F));
    return {words, size};
}

}  // namespace

void Slides::show_scene(Ui& ui, Scene scene) {
    arriving_ = true;
    ui.later([this, alive = std::weak_ptr(runner_), scene = std::move(scene)](Session& session) {
        // The presentation may have been stopped in the same frame.
        if (alive.expired()) return;
        arriving_ = false;
        open_step_scene(session, *runner_, scene);
    });
}

void Slides::close() {
    lesson_ = nullptr;
    open_.reset();
    place_ = {};
}

void Slides::use_course(const std::string& path) {
    if (course_ && path == course_path_) return;
    close();
    course_ = path.empty() ? load_course() : *runner_->from_disk("course", path, [path] { return load_course(path); });
    course_path_ = path;
}

void Slides::open_mistake(Ui& ui, const MistakeSlide& mistake) {
    use_course(mistake.course);
    OpenStep open = open_exercise(*runner_, course_.value().exercise_named(mistake.exercise), mistake.seed);
    worked_ = work_out_help(open.question.value());
    matrix_ = matrix_asked_about(open.question.value());
    open_ = std::move(open);
    mistake_lesson_.steps = {{.title = mistake.title}};
    lesson_ = &mistake_lesson_;
    reveal(ui);
}

void Slides::open_place(Ui& ui, const Place& asked) {
    if (mistake_) return open_mistake(ui, *mistake_);
    if (asked[1].empty()) return close();
    use_course(asked[0]);
    if (course_->find_test(asked[1]) != nullptr) return close();
    const Lesson& lesson = course_->lesson_named(asked[1]);
    work_out_step(lesson, lesson.find_step(asked[2]).value_or(0));
    show_scene(ui, open_.value().scene);
}

void Slides::work_out_step(const Lesson& lesson, std::size_t index) {
    // Until all of the step is worked out, the one before stays on show.
    OpenStep open = open_step(*runner_, lesson, lesson.steps[index]);
    QuestionHelp worked = open.question ? work_out_help(*open.question) : QuestionHelp{.proof = open.done};

    matrix_ = open.question ? matrix_asked_about(*open.question) : std::nullopt;

    lesson_ = &lesson;
    index_ = index;
    open_ = std::move(open);
    worked_ = std::move(worked);
    revealed_ = false;
    watched_.reset();
    heights_.clear();
    scroll_to_ = 0;
}

void Slides::follow_place(Ui& ui) {
    const Scene& scene = ui.scene();
    const bool named = scene.is(setting::page, "lessons") && !scene.is(setting::lesson, "practice");
    const Place asked = mistake_ ? Place{mistake_->course, "", mistake_->exercise}
                                 : Place{scene.get(setting::course), named ? scene.get(setting::lesson) : "",
                                         scene.get(setting::lesson_step)};
    if (asked == place_) return;
    try {
        open_place(ui, asked);
    } catch (const InputError& error) {
        close();
        report_later(ui, error.what());
    }
    place_ = asked;
}

void Slides::watch_task(Ui& ui) {
    const Passage& wait = lesson_->steps[index_].wait;
    if (revealed_ || wait.empty() || arriving_ || ui.session.busy() || watched_ == ui.scene()) return;
    try {
        revealed_ = open_.value().scope.watching(ui.scene(), ui.session.run()).holds(wait);
    } catch (const InputError&) {
        // The model on show lacks what the condition names.
        revealed_ = false;
    }
    if (!revealed_) watched_ = ui.scene();
}

void Slides::follow(Ui& ui) {
    is_ready_ = runner_->attempt(ui.session, gathered_, [&] {
        follow_place(ui);
        if (lesson_ != nullptr) watch_task(ui);
    });
    if (!is_ready_ && ui.lists_controls) ui.controls.push_back({"computing", {}});
    if (open_) stage_step(ui, *open_, revealed_);
}

bool Slides::holds_back() const {
    const OpenStep& open = open_.value();
    return !revealed_ && (open.question || !open.task.empty() || !open.after.empty());
}

RichText Slides::held_back() const {
    const OpenStep& open = open_.value();
    RichText text = open.question ? worked_answer(worked_) : RichText{};
    text.insert(text.end(), open.after.begin(), open.after.end());
    return text.empty() ? as_paragraph("The outcome of the task.") : text;
}

void Slides::reveal(Ui& ui) {
    revealed_ = true;
    scroll_to_ = 0;
    if (open_.value().question || !lesson_->steps[index_].wait.empty()) show_scene(ui, worked_.proof);
}

void Slides::forward(Ui& ui) {
    if (scrolled_ < overflow_ - 12) {
        scroll_to_ = std::min(overflow_, scrolled_ + 0.8F * words_height_);
    } else if (holds_back()) {
        reveal(ui);
    } else if (index_ + 1 < lesson_->steps.size()) {
        ui.apply({setting::lesson_step.to(lesson_->steps[index_ + 1].id)});
    }
    ui.wake_in(0);
}

void Slides::back(Ui& ui) {
    if (scrolled_ > 0) {
        scroll_to_ = std::max(0.0F, scrolled_ - 0.8F * words_height_);
    } else if (std::exchange(revealed_, false)) {
        show_scene(ui, open_.value().scene);
    } else if (index_ > 0) {
        ui.apply({setting::lesson_step.to(lesson_->steps[index_ - 1].id)});
    }
    ui.wake_in(0);
}

float Slides::draw_words(Canvas& canvas, Rect area, const View& view, float size, bool revealed) const {
    const OpenStep& open = open_.value();
    const TextSetter setter{canvas, course_.value(), view, size};
    // An answer takes the place of what led up to its question.
    if (!revealed || !open.question) setter.cut(area, open.text);
    if (open.question) {
        setter.cut(area, open.question->text);
        if (matrix_ && !revealed) cut_blank_matrix(canvas, area, *matrix_);
        if (!revealed) setter.cut(area, lettered_options(open.question->options));
        if (revealed && open.question->exercise->is_prediction) {
            const auto outcome = read_choice(worked_.typed, open.question->plain_options()).value;
            if (outcome) setter.cut(area, {{TextBlock::Kind::Quote, {open.question->options[*outcome]}}});
        } else if (revealed) {
            setter.cut_box(area, canvas.palette.good, "Answer", "", worked_answer(worked_));
        }
    } else if (!revealed && !open.task.empty()) {
        RichText task = open.task;
        if (task.front().kind == TextBlock::Kind::Paragraph) task.front().kind = TextBlock::Kind::Quote;
        setter.cut(area, task);
    }
    if (revealed) setter.cut(area, open.after);
    return area.y - 6;
}

void Slides::cut_words(Ui& ui, Rect& area) {
    const View view = ui.view();
    const auto height_of = [&](float width, float size, bool revealed) {
        const auto [height, fresh] = heights_.try_emplace({width, size, revealed});
        Canvas unseen = ui.canvas({});
        if (fresh) height->second = draw_words(unseen, {0, 0, width, area.h}, view, size, revealed);
        return height->second;
    };
    const WordsOnSlide placed = cut_room_for_words(area, ui.staging.panels.value().empty(), revealed_, height_of);
    const Rect words = placed.rect;
    const float size = placed.size;
    if (words.h <= 0) {
        overflow_ = scrolled_ = 0;
        return;
    }

    words_height_ = words.h;
    show_scrolling(ui, "slide", words, [&](Canvas& canvas, Rect inside) {
        const float bottom = draw_words(canvas, inside, view, size, revealed_);
        overflow_ = std::max(0.0F, bottom - inside.y - words.h);
        scrolled_ = scroll_to_.value_or(ImGui::GetScrollY());
        if (std::exchange(scroll_to_, std::nullopt)) ImGui::SetScrollY(scrolled_);
        return bottom;
    });
    if (ui.lists_controls && revealed_) ui.controls.push_back({"revealed", words});
}

RunPtr Slides::move_unseen_to(Ui& ui, std::size_t index) {
    RunPtr run;
    runner_->attempt(ui.session, gathered_, [&] {
        if (index_ != index) work_out_step(*lesson_, index);
        run = runner_->run(open_.value().scene);
    });
    return run;
}

void Slides::cut_picture_of_words(Ui& ui, Canvas& canvas, Rect& area, const View& view, bool alone) const {
    const auto height_of = [&](float width, float size, bool revealed) {
        Canvas unseen = ui.canvas({});
        return draw_words(unseen, {0, 0, width, area.h}, view, size, revealed);
    };
    const WordsOnSlide words = cut_room_for_words(area, alone, false, height_of);
    if (words.rect.h > 0) draw_words(canvas, words.rect, view, words.size, false);
}

}  // namespace blockscope
