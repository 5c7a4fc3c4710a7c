#include "app/course/study/study.h"

#include "app/course/exercises/recorded_answer.h"
#include "app/course/progress/course_key.h"
#include "app/course/progress/practice.h"
#include "app/platform/folders.h"
#include "app/platform/lms.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"

namespace blockscope {

Study::Study(const Path& course_path, Path data_folder, std::shared_ptr<LessonRunner> runner)
    : course_(load_course(course_path)),
      data_folder_(std::move(data_folder)),
      name_(course_key(data_folder_, course_path, course_)),
      runner_(std::move(runner)) {
    use_profile("");
}

void Study::use_profile(std::string_view profile) {
    // In an LMS there is nobody else to be.
    const std::string learner = lms_launch().value_or(LmsLaunch{}).learner_name;
    store_ = std::make_shared<ProgressStore>(data_folder_, name_, learner.empty() ? profile : learner,
                                             store_ ? store_->scheduler() : nullptr);
    sitting_.reset();
    close();
}

bool Study::follow_departure() {
    const bool left = store_->has_left();
    if (left) use_profile("");
    return left;
}

QuestionKey Study::key() const {
    return {question()->exercise->id, question()->seed, assignment_};
}

void Study::close() {
    lesson_ = nullptr;
    open_.reset();
    assignment_.clear();
    in_test_ = false;
    terms_ = {};
    look_for_attempts_ = Look::Due;
}

void Study::show(const std::function<OpenStep()>& open, const std::vector<Attempt>& earlier) try {
    OpenStep fresh = open();
    QuestionHelp worked = fresh.question ? work_out_help(*fresh.question) : QuestionHelp{};
    const std::optional<std::string> last =
        earlier.empty() ? std::nullopt : typed_today(fresh.question.value(), earlier.back());
    const Index misread = std::ranges::count_if(earlier, [&](const Attempt& attempt) {
        return attempt.correct && !attempt.typed.empty() && attempt.chosen.empty() &&
               !attempt.question.assignment.empty() &&
               judge_answer(fresh.question.value(), attempt.typed).verdict == AnswerVerdict::Unreadable;
    });
    judgement_ = last ? std::optional(judge_answer(fresh.question.value(), *last)) : std::nullopt;
    close();
    changed_ = !earlier.empty() && has_changed_since(fresh.question.value(), earlier.back());
    open_ = std::move(fresh);
    worked_ = std::move(worked);
    misread_ = misread;
    last_answer_ = last.value_or("");
    solved_ = judgement_ ? judgement_->verdict == AnswerVerdict::Correct : !earlier.empty() && earlier.back().correct;
    waited_ = false;
    watched_.reset();
    help_ = {};
} catch (const InputError&) {
    close();
    throw;
}

void Study::enter(const Lesson& lesson, std::size_t step) {
    const Exercise* exercise = lesson.exercise_of(lesson.steps[step]);
    std::vector<Attempt> earlier =
        exercise != nullptr ? progress().attempts_at_exercise(exercise->id) : std::vector<Attempt>{};
    std::erase_if(earlier, [](const Attempt& attempt) { return !attempt.question.assignment.empty(); });
    const Index seed = earlier.empty() ? default_exercise_seed : earlier.back().question.seed;
    show([&] { return open_step(*runner_, lesson, lesson.steps[step], seed); }, earlier);
    lesson_ = &lesson;
    step_ = step;
    if (question() != nullptr) help_ = progress().help_for(key());
}

void Study::enter_assigned(const Exercise& exercise, const QuestionKey& asked, const ExerciseTerms& terms) {
    show([&] { return open_exercise(*runner_, exercise, asked.seed); },
         progress().attempts_at({exercise.id, exercise.seeded() ? asked.seed : 0, asked.assignment}));
    assignment_ = asked.assignment;
    terms_ = terms;
    help_ = progress().help_for(key());
}

void Study::enter_test(const Unit& unit, std::optional<Index> number) {
    const bool goes_on = number && sitting_ && sitting_->unit == &unit;
    const Sitting sitting = goes_on ? *sitting_ : Sitting(unit, progress(), draws_);
    const Index index = goes_on ? std::clamp<Index>(*number - 1, 0, std::ssize(sitting.questions)) : 0;
    if (index < std::ssize(sitting.questions)) {
        const QuestionKey& asked = sitting.questions[index];
        const std::vector<Attempt> earlier = progress().attempts_at(asked);
        show([&] { return open_exercise(*runner_, course_.exercise_named(asked.exercise), asked.seed); }, earlier);
        terms_ = {.attempts = 1, .hints = false, .solutions = !earlier.empty()};
    } else {
        close();
    }
    draws_ += goes_on ? 0 : 1;
    sitting_ = sitting;
    in_test_ = true;
    step_ = index;
}

std::optional<Index> Study::attempts_left() const {
    if (terms_.attempts == 0) return std::nullopt;
    return std::max<Index>(terms_.attempts + misread_ - std::ssize(progress().attempts_at(key())), 0);
}

void Study::practise() {
    const std::string on_show = question() != nullptr ? question()->exercise->id : "";
    const auto has_practice = [](const Lesson& lesson) { return lesson.id != "tour" && !lesson.exercises.empty(); };
    const auto begun = [&](const Lesson& lesson) { return has_practice(lesson) && steps_done(lesson) > 0; };
    const bool any_begun = std::ranges::any_of(course_.lessons, begun);
    std::vector<PracticeItem> items;
    for (const Lesson& lesson : course_.lessons) {
        if (any_begun ? !begun(lesson) : !has_practice(lesson) || !items.empty()) continue;
        for (const Exercise& exercise : lesson.exercises)
            items.push_back({exercise.id, lesson.id, static_cast<int>(exercise.grade) + 1, exercise.seeded()});
    }
    show([&] {
        const std::optional<PracticePick> pick =
            pick_practice(items, progress(), progress().attempts.size() + draws_ + 1, on_show);
        if (!pick) throw InputError("This course has no exercises to practise.");
        return open_exercise(*runner_, course_.exercise_named(pick->question.exercise), pick->question.seed);
    });
    ++draws_;
}

void Study::another() {
    const Question before = *question();
    const Lesson* lesson = lesson_;
    Index seed = before.seed;
    for (const Attempt& attempt : progress().attempts_at_exercise(before.exercise->id)) {
        if (attempt.question.assignment.empty()) seed = std::max(seed, attempt.question.seed);
    }
    show([&] {
        constexpr int max_draws = 20;
        for (int draw = 1;; ++draw) {
            seed = seed < INT64_MAX ? seed + 1 : 0;
            OpenStep fresh = lesson != nullptr ? open_step(*runner_, *lesson, *step(), seed)
                                               : open_exercise(*runner_, *before.exercise, seed);
            if (draw == max_draws || fresh.scene != before.scene || fresh.question.value().plain() != before.plain())
                return fresh;
        }
    });
    lesson_ = lesson;
}

bool Study::knows_all_attempts() {
    if (terms_.attempts == 0) return true;
    if (look_for_attempts_ == Look::Due) store_->refresh();
    if (look_for_attempts_ != Look::Done) look_for_attempts_ = store_->busy() ? Look::Begun : Look::Done;
    return look_for_attempts_ == Look::Done;
}

bool Study::answer(const std::string& typed) {
    if (!knows_all_attempts()) return false;
    if (solved_ || attempts_left() == 0) return true;
    const Judgement judged = judge_answer(*question(), typed);
    look_for_attempts_ = Look::Due;
    const bool repeated = judgement_ && judgement_->read_as == judged.read_as;
    judgement_ = judged;
    if (judged.verdict == AnswerVerdict::Unreadable || repeated) return true;
    last_answer_ = typed;
    if (question()->exercise->is_prediction) {
        solved_ = true;
        mark_if_finished();
        return true;
    }
    solved_ = judged.verdict == AnswerVerdict::Correct;
    changed_ = false;
    store_->record_attempt(attempt_at(*question(), key(), typed, solved_));
    if (const Sitting* test = sitting()) {
        terms_.solutions = true;
        if (solved_ && test->score(progress()) == test->needed()) store_->finish_lesson(test->unit->test_id());
    }
    mark_if_finished();
    return true;
}

HelpSeen Study::help() const {
    return {std::min<Index>(help_.hints, std::ssize(question()->exercise->hints)), help_.solution};
}

void Study::take_hint() {
    store_->see_hints(key(), ++help_.hints);
}

void Study::reveal_solution() {
    help_.solution = true;
    store_->see_solution(key());
    mark_if_finished();
}

void Study::watch(const Scene& scene, const RunPtr& run) {
    if (!open_ || step() == nullptr || step()->wait.empty() || waited_ || watched_ == scene) return;
    try {
        waited_ = open_->scope.watching(scene, run).holds(step()->wait);
    } catch (const InputError&) {
        // The learner has wandered to a model that lacks what the condition names.
        waited_ = false;
    }
    watched_ = scene;
    if (waited_) mark_if_finished();
}

bool Study::finished() const {
    if (question() != nullptr) return solved_ || help_.solution;
    return step() == nullptr || step()->wait.empty() || waited_;
}

void Study::mark_if_finished() {
    if (lesson_ == nullptr || !finished()) return;
    if (!is_done(*lesson_, *step())) store_->finish_step({lesson_->id, step()->id});
    if (steps_done(*lesson_) == std::ssize(lesson_->steps) && !progress().lessons_done.contains(lesson_->id))
        store_->finish_lesson(lesson_->id);
}

bool Study::is_done(const Lesson& lesson, const LessonStep& step) const {
    const auto is_recorded = [&](const std::string& id) { return progress().steps_done.contains({lesson.id, id}); };
    return is_recorded(step.id) || std::ranges::any_of(step.former_ids, is_recorded);
}

Index Study::steps_done(const Lesson& lesson) const {
    return std::count_if(lesson.steps.begin(), lesson.steps.end(),
                         [&](const LessonStep& each) { return is_done(lesson, each); });
}

const LessonStep& Study::first_step_to_do(const Lesson& lesson) const {
    const auto found = std::find_if(lesson.steps.begin(), lesson.steps.end(),
                                    [&](const LessonStep& each) { return !is_done(lesson, each); });
    return found == lesson.steps.end() ? lesson.steps.front() : *found;
}

std::optional<CoursePlace> Study::resume_place() const {
    const CoursePlace& place = progress().place;
    const Lesson* left = course_.find_lesson(place.lesson);
    const std::size_t start = left != nullptr ? left - course_.lessons.data() : 0;
    const auto is_open = [&](const Lesson& lesson) {
        return !lesson.is_demonstration && !progress().lessons_done.contains(lesson.id);
    };
    const auto is_open_core = [&](const Lesson& lesson) { return is_open(lesson) && course_.is_core(lesson); };
    const bool keeps_to_core =
        (left == nullptr || course_.unit_of(*left) == nullptr || left->is_demonstration || course_.is_core(*left)) &&
        std::ranges::any_of(course_.lessons, is_open_core);
    for (std::size_t i = 0; i < course_.lessons.size(); ++i) {
        const Lesson& lesson = course_.lessons[(start + i) % course_.lessons.size()];
        if (!is_open(lesson) || (keeps_to_core && &lesson != left && !is_open_core(lesson))) continue;
        const std::optional<std::size_t> step = &lesson == left ? lesson.find_step(place.step) : std::nullopt;
        const bool at_end = step && *step + 1 == lesson.steps.size() && is_done(lesson, lesson.steps.back());
        return step && !at_end ? place : CoursePlace{lesson.id, first_step_to_do(lesson).id};
    }
    return std::nullopt;
}

Changes changes_to_study(const Path& path) {
    const Course course = load_course(path);
    if (course.lessons.empty())
        throw InputError(course.problems.empty() ? path.string() + " holds terms, but no lesson."
                                                 : course.problems.front());
    return {setting::page.to("lessons"), setting::course.to(path.string()),
            setting::lesson.to(is_folder(path) ? "" : course.lessons.front().id), setting::lesson_step.reset()};
}

}  // namespace blockscope
