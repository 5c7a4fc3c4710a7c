#include "app/cli/command.h"
#include "app/cli/json_output.h"
#include "app/course/exercises/question.h"
#include "app/course/exercises/tensor_answers.h"
#include "app/course/format/course.h"
#include "app/platform/files.h"

namespace blockscope {
namespace {

class ExerciseCommand final : public Command {
public:
    ExerciseCommand() {
        name = "exercise";
        summary = "Shows one exercise, or checks an answer to it.";
        example = "blockscope exercise six-columns --answer \"0-1, 2-3, 4-5\"";
    }

    void declare(Arguments& arguments) override {
        arguments.text("id", id_, "The exercise, as \"lessons list\" names it", true);
        arguments.text("--course", course_, "A folder of your own lessons, or one lesson");
        arguments.integer("--seed", seed_, 0, "Draws the question's givens from this seed; 1 by default");
        arguments.text("--answer", answer_, "Checks this answer");
        arguments.text("--inputs", inputs_, "Saves the tensors that a coding exercise starts from, as .safetensors");
        arguments.text("--tensors", tensors_, "Checks this .safetensors or .npz file as the answer");
        arguments.flag("--hints", hints_, "Also prints the hints");
        arguments.flag("--solution", solution_, "Also prints the answer and how it is worked out");
        arguments.json(json_);
    }

    int run() override {
        const Course course = load_course(course_);
        const Exercise& exercise = course.exercise_named(id_);
        LessonRunner runner;
        const Question question = pose_question(runner, exercise, seed_.value_or(default_exercise_seed));
        use_files(course, question);
        Json result{{"id", exercise.id},
                    {"kind", name_of(exercise.kind)},
                    {"grade", name_of(exercise.grade)},
                    {"seed", question.seed},
                    {"question", question.plain()}};
        if (!question.options.empty()) result["options"] = question.plain_options();
        if (!exercise.unit.empty()) result["unit"] = exercise.unit;
        std::string text = question.plain() + "\n";
        const auto add = [&](const char* key, std::string_view label, const std::string& value) {
            result[key] = value;
            if (!value.empty()) text += fmt::format("{}{}\n", label, value);
        };
        for (std::size_t i = 0; hints_ && i < exercise.hints.size(); ++i) {
            const std::string hint = plain_text(question.say(exercise.hints[i]));
            result["hints"].push_back(hint);
            text += fmt::format("\nHint {}: {}\n", i + 1, hint);
        }
        if (answer_ != not_given) {
            const Judgement judged = judge_answer(question, answer_);
            add("verdict", "\nVerdict: ", std::string(name_of(judged.verdict)));
            add("read_as", "Read as: ", judged.read_as);
            add("feedback", "",
                judged.verdict == AnswerVerdict::Correct ? "Right."
                : judged.feedback.empty()                ? "Not yet. Try again, or ask for a hint."
                                                         : plain_text(judged.feedback));
        }
        if (solution_) {
            const std::string typed = typed_solution(question);
            add("solution", "\nSolution: ", json_ ? typed : shown_answer(question, typed));
            add("working", "", plain_text(question.say(exercise.solution)));
        }
        json_ ? print_json(result) : fmt::print("{}", text);
        return 0;
    }

private:
    void use_files(const Course& course, const Question& question) {
        if (inputs_.empty() && tensors_.empty()) return;
        if (question.exercise->kind != ExerciseKind::Tensors)
            throw InputError(fmt::format("{} is not answered with a file: use --answer.", question.exercise->id));
        if (!tensors_.empty()) answer_ = typed_from_file(tensors_);
        if (inputs_.empty()) return;
        std::vector<Path> read = course.files;
        read.emplace_back(tensors_);
        refuse_to_replace_input(inputs_, read);
        write_file_atomically(inputs_, input_tensors_file(question));
    }

    /// No argument can hold a zero byte, and an empty answer is still an answer.
    static constexpr std::string_view not_given{"\0", 1};

    std::string id_;
    std::string course_;
    std::optional<Index> seed_;
    std::string answer_{not_given};
    std::string inputs_;
    std::string tensors_;
    bool hints_ = false;
    bool solution_ = false;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> exercise_command() {
    return std::make_unique<ExerciseCommand>();
}

}  // namespace blockscope
