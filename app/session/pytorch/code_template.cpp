#include "app/session/pytorch/code_template.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "app/platform/assets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Takes what comes before `mark` off the text, and the mark too. Without a mark it takes all.
std::string_view take_until(std::string_view& text, std::string_view mark) {
    const std::string_view before = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), before.size() + mark.size()));
    return before;
}

class TemplateFiller {
public:
    explicit TemplateFiller(const CodeFacts& facts) : facts_(facts) {}

    void include(std::string_view name) {
        std::string_view rest = find_asset(bundled_assets(), fmt::format("pytorch/{}.py.in", name));
        if (rest.empty()) throw std::logic_error(fmt::format("There is no template {}.", name));
        while (!rest.empty()) {
            const std::string_view line = take_until(rest, "\n");
            if (line.starts_with('%')) {
                obey(line);
            } else if (keeps_lines()) {
                add(line);
            }
        }
    }

    std::vector<CodeLine> lines;

private:
    /// Where an open %if stands: before the branch that it keeps, in it, or past it.
    enum class Choice { Before, Inside, Past };

    bool keeps_lines() const { return std::ranges::count(open_, Choice::Inside) == std::ssize(open_); }

    void obey(std::string_view line) {
        const std::string_view word = take_until(line, " ");
        if (word == "%include") {
            if (keeps_lines()) include(line);
        } else if (word == "%end") {
            open_.pop_back();
        } else {
            // "%else" is "%elif" with a condition that asks for nothing.
            if (word == "%if") open_.push_back(Choice::Before);
            if (open_.back() != Choice::Before) {
                open_.back() = Choice::Past;
            } else if (holds(line)) {
                open_.back() = Choice::Inside;
            }
        }
    }

    void add(std::string_view line) {
        const std::string code = filled(take_until(line, "  ## "));
        const std::string names = filled(line);
        const std::vector<std::string_view> steps = split(names, " ");
        // A fact may span lines.
        std::string_view rest = code;
        do {
            lines.push_back({std::string(take_until(rest, "\n")), {steps.begin(), steps.end()}});
        } while (!rest.empty());
    }

    std::string filled(std::string_view text) const {
        std::string result(take_until(text, "{{"));
        while (!text.empty()) {
            std::string_view gap = take_until(text, "}}");
            if (gap.find('?') == std::string_view::npos) {
                result += fact(gap);
            } else {
                const bool first = holds(take_until(gap, "?"));
                const std::string_view yes = take_until(gap, "|");
                result += first ? yes : gap;
            }
            result += take_until(text, "{{");
        }
        return result;
    }

    bool holds(std::string_view condition) const {
        const auto is_so = [&](std::string_view name) {
            return name.starts_with('!') ? fact(name.substr(1)).empty() : !fact(name).empty();
        };
        return std::ranges::all_of(split(condition, " "),
                                   [&](std::string_view term) { return std::ranges::any_of(split(term, "|"), is_so); });
    }

    const std::string& fact(std::string_view name) const {
        const auto found = facts_.find(name);
        if (found == facts_.end()) throw std::logic_error(fmt::format("A template names {}, which is no fact.", name));
        return found->second;
    }

    const CodeFacts& facts_;
    std::vector<Choice> open_;
};

}  // namespace

std::vector<CodeLine> fill_template(std::string_view name, const CodeFacts& facts) {
    TemplateFiller filler(facts);
    filler.include(name);
    return std::move(filler.lines);
}

std::string code_text(const std::vector<CodeLine>& lines) {
    std::string text;
    for (const CodeLine& line : lines) text.append(line.text).push_back('\n');
    return text;
}

}  // namespace blockscope
