#include <fmt/core.h>

#include <array>

#include "app/course/answers/options.h"
#include "app/course/worksheet/html_text.h"
#include "app/course/worksheet/page_style.h"
#include "app/course/worksheet/paper_figures.h"
#include "app/course/worksheet/worksheet.h"
#include "app/session/settings/settings.h"
#include "engine/base/text.h"
#include "engine/text/markup.h"

namespace blockscope {
namespace {

/// Inside a CSS string, where HTML's escapes mean nothing.
std::string escape_css(std::string_view text) {
    std::string escaped;
    for (std::size_t at = 0; at < text.size();)
        escaped += fmt::format("\\{:06x} ", static_cast<std::uint32_t>(next_character(text, at)));
    return escaped;
}

/// A step's own title may state the answer.
std::string_view paper_title_of(ExerciseKind kind) {
    constexpr std::array titles{"Choose one",     "Work it out",   "Give the shape",  "Find the columns",
                                "Put in order",   "Circle it",     "Work it by hand", "Change the settings",
                                "Find the fault", "Write the code"};
    static_assert(titles.size() == names(ExerciseKind{}).size());
    return titles.at(static_cast<std::size_t>(kind));
}

std::string options_html(const Question& question, bool solved) {
    const bool ordering = question.exercise->kind == ExerciseKind::Order;
    std::vector<std::string> marks(question.options.size());
    if (solved && ordering) {
        const std::vector<Index> order =
            read_order(typed_solution(question), question.plain_options()).value.value_or(std::vector<Index>{});
        for (std::size_t place = 0; place < order.size(); ++place) marks[order[place]] = std::to_string(place + 1);
    }
    std::string html;
    for (Index i = 0; i < std::ssize(marks); ++i) {
        if (solved && !ordering && judge_answer(question, option_letter(i)).verdict == AnswerVerdict::Correct)
            marks[i] = "✓";
        html += fmt::format(R"(<div class="option"><span class="box">{}</span><b>{}</b><span>{}</span></div>)",
                            marks[i], option_letter(i), line_html(question.options[i]));
    }
    return html;
}

/// On paper there is no control to show what a setting is now, or what it can be.
std::string settings_to_fill_in(const Question& question) {
    std::string html = R"(<table class="settings"><tr><th>Setting<th>Now<th>Change it to)";
    const Setup setup = question.scope.runner().setup(question.scene);
    for (const std::string& key : question.exercise->allow) {
        const Setting& setting = setting_named(key);
        const std::string now = question.scene.text_in_use(setting, setup);
        html += fmt::format("<tr><td>{}<br><small>{}</small><td>{}<td>", escape_markup(setting.label),
                            escape_markup(setting.choices.empty() ? setting.help : listed(setting.choices)),
                            now.empty() ? "–" : escape_markup(now));
    }
    html += "</table>";
    const auto& allowed = question.exercise->allow;
    if (std::none_of(allowed.begin(), allowed.end(),
                     [](const std::string& key) { return setting_named(key).computes(); }))
        return html;
    const Spec& spec = question.scope.run().spec();
    return html + fmt::format(R"(<p class="how">The model has {}, {}, {} of width {}, and {}.</p>)",
                              counted(spec.layers, "layer"), counted(spec.width, "column"), counted(spec.heads, "head"),
                              spec.head_width, counted(spec.loops, "loop"));
}

std::string room_to_answer(const Question& question) {
    const Exercise& exercise = *question.exercise;
    const bool has_matrix = !exercise.matrix.empty();
    const auto how = [](std::string_view words) { return R"(<p class="how">)" + escape_markup(words) + "</p>"; };
    const auto line = [](std::string_view after) {
        return fmt::format(R"(<p class="line"><b>Answer</b><span class="blank"></span>{}</p>)", escape_markup(after));
    };
    const std::string working = fmt::format(R"(<div class="room how {}">Working</div>)", name_of(exercise.grade));
    switch (exercise.kind) {
        case ExerciseKind::Choice:
        case ExerciseKind::Fault: return options_html(question, false) + how("Tick one box.");
        case ExerciseKind::Order: return options_html(question, false) + how("Number the boxes, with 1 for the first.");
        case ExerciseKind::Click: return how("Circle your answer in the figure.");
        case ExerciseKind::Goal: return settings_to_fill_in(question) + how("Fill in only what you change.") + working;
        case ExerciseKind::Columns:
            return (has_matrix ? "" : working) + line("") +
                   how((has_matrix ? "Mark the columns on the matrix. " : "") + question.how_to_answer());
        case ExerciseKind::Tensors: return line("(the name of your file)") + how(question.how_to_answer());
        case ExerciseKind::Number: return working + line(exercise.unit);
        default: return working + line(exercise.unit) + how(question.how_to_answer());
    }
}

std::string answer_in_words(const Question& question, const std::string& typed) {
    if (question.exercise->kind != ExerciseKind::Click) return escape_markup(shown_answer(question, typed));
    return escape_markup(judge_answer(question, typed).read_as);
}

std::string solution_html(const Question& question) {
    const Exercise& exercise = *question.exercise;
    const bool one_of_many = exercise.kind == ExerciseKind::Goal || !exercise.ops.empty();
    std::string html = options_html(question, true) +
                       fmt::format(R"(<div class="solution"><p><b>Answer: {}</b>{}</p>)",
                                   answer_in_words(question, typed_solution(question)),
                                   one_of_many ? " <small>Others may be right too.</small>" : "") +
                       text_html(question.say(exercise.solution), exercise.place.file);
    for (std::size_t i = 0; i < exercise.mistakes.size(); ++i) {
        const std::string typed = typed_mistake(question, exercise.mistakes[i]);
        Judgement judged = judge_answer(question, typed);
        // With some seeds a mistake gives the right answer.
        if (judged.mistake != i) continue;
        std::string feedback = text_html(judged.feedback, exercise.place.file);
        const std::string label = fmt::format("<i>If {}:</i> ", answer_in_words(question, typed));
        feedback.insert(feedback.starts_with("<p>") ? 3 : 0, label);
        html += R"(<div class="slips">)" + feedback + "</div>";
    }
    return html + "</div>";
}

std::string scene_in_words(const Scene& scene) {
    std::vector<std::string> settings;
    for (const auto& [key, value] : scene.values()) {
        if (setting_named(key).computes()) settings.push_back(fmt::format("{} = {}", key, value));
    }
    return settings.empty() ? "" : R"(<p class="how">The scene: )" + escape_markup(joined(settings, "; ")) + "</p>";
}

class WorksheetWriter {
public:
    explicit WorksheetWriter(bool key) : key_(key) {}

    Steps<> add_item(const Worksheet::Item& item, std::string& html) {
        ++number_;
        return runner_.attempt_in_steps([this, &item, &html] { html += item_html(item); });
    }

private:
    std::string item_html(const Worksheet::Item& item) {
        const std::string heading = item.heading.empty() ? "" : "<h2>" + escape_markup(item.heading) + "</h2>";
        if (item.exercise == nullptr) {
            return heading + section_html("Explain", "not marked",
                                          text_html(parse_markdown(item.prompt)) + scene_in_words(item.scene) +
                                              (key_ ? "" : R"(<div class="room hard"></div>)"));
        }
        const Exercise& exercise = *item.exercise;
        std::vector<std::string> notes{std::string(name_of(exercise.grade))};
        if (!item.worth.empty()) notes.push_back(item.worth);
        if (key_) notes.push_back(exercise.id);
        if (exercise.seeded() && (key_ || !item.worth.empty())) notes.push_back(fmt::format("seed {}", item.seed));
        return heading + section_html(paper_title_of(exercise.kind), joined(notes, " · "),
                                      exercise.place.blame([&] { return question_html(item); }));
    }

    std::string section_html(std::string_view title, std::string_view note, std::string_view body) const {
        return fmt::format("<section><h3><span>{}.</span><span>{}</span><small>{}</small></h3>\n{}</section>\n",
                           number_, escape_markup(title), escape_markup(note), body);
    }

    std::string question_html(const Worksheet::Item& item) {
        const Question question = pose_question(runner_, *item.exercise, item.seed);
        const Path lesson = item.exercise->place.file;
        std::string html = item.step != nullptr && !key_ ? text_html(question.say(item.step->text), lesson) : "";
        html += R"(<div class="question">)" + text_html(question.text, lesson) + "</div>";
        const std::vector<PaperFigure> figures =
            paper_figures(question, item.step != nullptr ? item.step->text.text : "", fonts_, key_);
        for (const PaperFigure& figure : figures)
            html += fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", figure.svg,
                                escape_markup(figure.caption));
        return html + (key_ ? solution_html(question) : room_to_answer(question));
    }

    bool key_;
    LessonRunner runner_;
    Fonts fonts_;
    int number_ = 0;
};

}  // namespace

Steps<std::string> worksheet_html(const Worksheet& sheet, bool key) {
    const std::string title = (key ? "Key: " : "") + sheet.title;
    const std::string name_line =
        fmt::format(R"(<p class="line">Name<span class="blank">{}</span>Date<span class="blank short"></span></p>)",
                    escape_markup(sheet.student));
    std::string html = fmt::format(
        R"(<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}@page {{ @bottom-left {{ content: "{2}"; font: 8pt sans-serif; }} }}</style></head>
<body><header><h1>{0}</h1>
<p class="how">Blockscope {3} · <b>{4}</b> · {5} · Tokens, heads and layers count from 1, columns from 0.</p>
{6}{7}</header>
)",
        escape_markup(title), worksheet_style, escape_css(title + " · " + sheet.variant), key ? "key" : "worksheet",
        escape_markup(sheet.variant), counted(std::ssize(sheet.items), "question"),
        key ? "" : text_html(parse_markdown(sheet.instructions)), key ? "" : name_line);
    WorksheetWriter writer(key);
    for (const Worksheet::Item& item : sheet.items) {
        co_await writer.add_item(item, html);
        co_await Pause();
    }
    co_return html + "</body></html>\n";
}

}  // namespace blockscope
