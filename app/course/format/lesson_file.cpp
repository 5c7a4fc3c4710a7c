#include "app/course/format/lesson_file.h"

#include <fmt/core.h>

#include "app/course/format/block_reader.h"
#include "app/course/format/sections.h"
#include "app/platform/path.h"
#include "app/session/settings/settings.h"

namespace blockscope {
namespace {

template <class Read>
void read_block(const LessonSection::Block& block, const Read& read) {
    const TomlSource source{block.toml.file, block.toml.line};
    const toml::table table = parse_toml(block.toml.text, source);
    BlockReader reader(table, source);
    read(reader);
    reader.finish(block.kind == "exercise" ? "an exercise of this kind" : "a " + block.kind);
}

void require_block_kind(const LessonSection::Block& block, const std::vector<std::string>& kinds,
                        std::string_view where) {
    if (std::find(kinds.begin(), kinds.end(), block.kind) != kinds.end()) return;
    Passage fence = block.toml;
    --fence.line;
    throw fence.error(fmt::format("A \"{}\" block cannot stand {}: only {} can.", block.kind, where, listed(kinds)));
}

void read_backdrop(BlockReader& reader, Backdrop& backdrop) {
    backdrop.scenes.push_back(reader.settings("scene"));
    for (auto& [name, expression] : reader.entries("given")) backdrop.givens[name] = std::move(expression);
    for (Passage& condition : reader.list("require")) backdrop.requirements.push_back(std::move(condition));
    for (Passage& claim : reader.list("check")) backdrop.claims.push_back(std::move(claim));
    if (std::vector<Passage> panels = reader.list("panels"); reader.has("panels")) backdrop.panels = std::move(panels);
    if (std::vector<Passage> lit = reader.list("spotlight"); reader.has("spotlight"))
        backdrop.spotlight = std::move(lit);

    if (const bool plain = reader.flag("plain"); reader.has("plain")) backdrop.plain = plain;

    const std::vector<std::string> controls{"model", "block", "loops", "heads", "settings", "prompt", "transport"};
    if (reader.has("controls")) backdrop.controls.clear();
    for (const Passage& control : reader.list("controls")) {
        if (std::find(controls.begin(), controls.end(), control.text) == controls.end())
            throw BlockReader::not_among(control, "A control", controls);
        backdrop.controls.push_back(control.text);
    }
}

void read_options(BlockReader& reader, Exercise& exercise) {
    constexpr std::size_t max_options = 12;
    exercise.options = reader.list("options");
    if (exercise.options.size() < 2 || exercise.options.size() > max_options)
        throw exercise.place.error(
            fmt::format("This exercise needs options = [\"…\", \"…\"], from 2 to {} of them.", max_options));
    exercise.shuffle = exercise.kind == ExerciseKind::Order || reader.flag("shuffle");
}

void require_one_per_option(const Exercise& exercise, const std::vector<Passage>& items, std::string_view key) {
    if (items.size() == exercise.options.size()) return;
    throw exercise.place.error(fmt::format("There are {} options and {} {}: give one for each option.",
                                           exercise.options.size(), items.size(), key));
}

void read_answer(BlockReader& reader, Exercise& exercise) {
    const ExerciseKind kind = exercise.kind;
    if (kind == ExerciseKind::Choice || kind == ExerciseKind::Order || kind == ExerciseKind::Fault)
        read_options(reader, exercise);
    if (kind == ExerciseKind::Order) {
        exercise.ops = reader.list("ops");
        if (!exercise.ops.empty()) require_one_per_option(exercise, exercise.ops, "ops");
        return;
    }
    if (kind == ExerciseKind::Fault) {
        exercise.fault = reader.required("fault", "the settings that break the model");
        exercise.repairs = reader.list("repairs");
        require_one_per_option(exercise, exercise.repairs, "repairs");
        return;
    }
    if (kind == ExerciseKind::Tensors) {
        exercise.inputs = reader.list("inputs");
        exercise.outputs = reader.list("outputs");
        if (exercise.inputs.empty() || exercise.outputs.empty())
            throw exercise.place.error(
                "This exercise needs inputs = [\"…\"] and outputs = [\"…\"]: the tensors to give, and to ask for.");
        return;
    }
    if (kind == ExerciseKind::Goal) {
        exercise.answer = reader.required("answer", "settings that reach the goal, such as heads=4");
        exercise.goal = reader.required("goal", "the condition to meet");
        for (const Passage& key : reader.list("allow"))
            exercise.allow.push_back(key.blame([&] { return setting_named(key.text).key; }));
        if (exercise.allow.empty())
            throw exercise.place.error("A goal needs allow = [\"…\"]: the settings that may be changed.");
        return;
    }
    exercise.answer = reader.required("answer", "an expression for the right answer");
    exercise.also = reader.list("also");
    if (kind == ExerciseKind::Number || kind == ExerciseKind::Cell) {
        exercise.unit = reader.text("unit").text;
        exercise.working = reader.text("working");
        exercise.decimals = static_cast<int>(reader.number("decimals", 0, 6).value_or(2));
        exercise.tolerance = reader.number("tolerance", 0, 1e18);
    }
    if (kind == ExerciseKind::Columns) {
        exercise.matrix = reader.text("matrix");
        if (const Passage owner = reader.text("owner"); !owner.empty()) exercise.owner = owner.text;
    }
}

Exercise read_exercise(BlockReader& reader, const Backdrop& of_lesson, const Backdrop& of_step) {
    Exercise exercise;
    exercise.place = reader.required("id", "a name that no other exercise of the course has");
    exercise.id = lower_case(trimmed(exercise.place.text));
    reader.required("kind", "such as number or choice");
    exercise.kind = reader.choice("kind", ExerciseKind::Number);
    exercise.grade = reader.choice("grade", ExerciseGrade::Easy);
    exercise.retired = reader.flag("retired");
    exercise.extra = reader.flag("extra") || exercise.retired;
    if (exercise.extra) exercise.title = trimmed(reader.text("title").text);
    exercise.replaced_by = reader.text("replaced_by");
    exercise.replaced_by.text = lower_case(trimmed(exercise.replaced_by.text));
    if (!exercise.replaced_by.empty() && !exercise.retired)
        throw exercise.replaced_by.error("Only a retired exercise is replaced by another. Add retired = true.");
    exercise.backdrop = exercise.extra ? of_lesson : of_step;
    read_backdrop(reader, exercise.backdrop);
    exercise.question = reader.required("question", "what the learner is asked");
    read_answer(reader, exercise);
    exercise.hints = reader.list("hints");
    exercise.solution = reader.text("solution");
    exercise.show = reader.settings("show");
    exercise.show_panels = reader.list("show_panels");
    for (BlockReader& mistake : reader.tables("mistake")) {
        exercise.mistakes.push_back({mistake.required("answer", "the mistaken answer"),
                                     exercise.kind == ExerciseKind::Goal ? mistake.text("when") : Passage{},
                                     mistake.required("feedback", "what to tell someone who gives it")});
        mistake.finish("a mistake");
    }
    return exercise;
}

Exercise read_prediction(BlockReader& reader, const Lesson& lesson, const LessonStep& step) {
    Exercise prediction{lesson.id + "/" + step.id, lesson.id, reader.place(), ExerciseKind::Choice};
    prediction.is_prediction = true;
    prediction.backdrop = step.backdrop;
    read_backdrop(reader, prediction.backdrop);
    prediction.question = reader.required("question", "what the learner is to predict");
    read_options(reader, prediction);
    prediction.answer = reader.required("answer", "an expression for the number of the option that comes true");
    prediction.show = reader.settings("show");
    prediction.show_panels = reader.list("show_panels");
    return prediction;
}

void read_step_block(BlockReader& reader, LessonStep& step) {
    read_backdrop(reader, step.backdrop);
    step.notes = reader.text("notes");
    step.introduces = reader.list("introduces");
    step.former_ids = reader.words("was");
    step.wait = reader.text("wait");
    step.task = step.wait.empty() ? reader.text("task") : reader.required("task", "what the learner is to do");
    step.done_by = reader.settings("do");
    if (step.wait.empty() != step.done_by.empty() || step.wait.empty() != step.task.empty()) {
        throw reader.place().error(
            "wait, task and do go together: the condition, what to tell the learner, and settings that meet it.");
    }
}

/// They end the term's meaning, wherever that is shown, and the term can be looked up by them.
void read_other_names(BlockReader& reader, GlossaryTerm& term) {
    std::vector<std::string> names;
    for (const Passage& name : reader.list("names")) {
        names.push_back(name.text);
        term.also.push_back(lower_case(name.text));
    }
    if (!names.empty()) term.meaning.text += fmt::format("\nOther names: {}.\n", joined(names, ", "));
    if (const Passage code = reader.text("pytorch"); !code.empty())
        term.meaning.text += fmt::format("{}In PyTorch: `{}`.\n", names.empty() ? "\n" : "", code.text);
}

void add_step(Lesson& lesson, const LessonSection& section, const Backdrop& inherited) {
    LessonStep step{section.id, section.title.text, section.title, inherited, section.text, section.after};
    for (const LessonStep& earlier : lesson.steps) {
        if (earlier.id == step.id)
            throw step.place.error(
                fmt::format("The step on line {} also has the id \"{}\". End this heading with {{#another-id}}.",
                            earlier.place.line, step.id));
    }
    for (const LessonSection::Block& block : section.blocks) {
        require_block_kind(block, {"step", "exercise", "prediction"}, "under a ## heading");
        if (block.kind == "step") read_block(block, [&](BlockReader& reader) { read_step_block(reader, step); });
    }
    for (const LessonSection::Block& block : section.blocks) {
        if (block.kind != "exercise") continue;
        Exercise exercise;
        read_block(block, [&](BlockReader& reader) { exercise = read_exercise(reader, inherited, step.backdrop); });
        exercise.lesson = lesson.id;
        (exercise.retired ? lesson.retired : lesson.exercises).push_back(exercise);
        if (exercise.extra) continue;
        if (step.exercise || !step.wait.empty())
            throw exercise.place.error(
                "A step holds one exercise or one wait. Start a new step with a ## heading, or mark this exercise "
                "extra = true.");
        step.exercise = lesson.exercises.size() - 1;
    }
    for (const LessonSection::Block& block : section.blocks) {
        if (block.kind != "prediction") continue;
        if (step.exercise || step.prediction || !step.wait.empty())
            throw block.toml.error(
                "A prediction needs a step of its own, with no exercise or wait. Start one with a ## heading.");
        read_block(block, [&](BlockReader& reader) { step.prediction = read_prediction(reader, lesson, step); });
    }
    lesson.steps.push_back(std::move(step));
}

}  // namespace

Lesson parse_lesson(std::string_view markdown, const std::string& file) {
    const std::vector<LessonSection> sections = split_sections(markdown, file);
    const LessonSection& head = sections.front();
    if (head.title.empty()) throw head.title.error("A lesson begins with its title: # My lesson");
    if (sections.size() == 1) throw head.title.error("This lesson has no steps. Begin each with a heading: ## My step");

    const std::string stem = Path(file).stem().string();
    Lesson lesson{lower_case(stem), head.title.text,
                  parse_integer(stem.substr(0, stem.find_first_not_of("0123456789"))), head.title, head.text};
    Backdrop backdrop{.panels = {{"dataflow", file, head.title.line}}, .file = file};
    for (const LessonSection::Block& block : head.blocks) {
        require_block_kind(block, {"lesson"}, "before the first ## heading");
        read_block(block, [&](BlockReader& reader) {
            if (reader.number("version", 1, 1e9).value_or(1) > lesson_format_version)
                throw reader.place().error(fmt::format(
                    "This lesson is for a newer Blockscope: this one reads version {}.", lesson_format_version));
            if (const Passage id = reader.text("id"); !id.empty()) lesson.id = lower_case(trimmed(id.text));
            lesson.minutes = static_cast<Index>(reader.number("minutes", 1, 600).value_or(10));
            lesson.is_demonstration = reader.flag("demonstration");
            read_backdrop(reader, backdrop);
        });
    }
    for (std::size_t i = 1; i < sections.size(); ++i) add_step(lesson, sections[i], backdrop);
    return lesson;
}

std::vector<GlossaryTerm> parse_glossary(std::string_view markdown, const std::string& file) {
    const std::vector<LessonSection> sections = split_sections(markdown, file);
    std::vector<GlossaryTerm> terms;
    for (std::size_t i = 1; i < sections.size(); ++i) {
        GlossaryTerm term{.name = sections[i].title.text, .meaning = sections[i].text};
        if (term.meaning.empty()) throw sections[i].title.error("Write this term's meaning under its heading.");
        for (const LessonSection::Block& block : sections[i].blocks) {
            require_block_kind(block, {"term"}, "in a glossary");
            read_block(block, [&](BlockReader& reader) {
                term.also = reader.words("also");
                term.colour = reader.choice("colour", TermColour::None);
                term.tensors = reader.words("tensors");
                term.is_everyday = reader.flag("everyday");
                read_other_names(reader, term);
            });
        }
        terms.push_back(std::move(term));
    }
    return terms;
}

}  // namespace blockscope
