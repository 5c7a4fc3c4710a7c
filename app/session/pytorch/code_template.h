#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

// The exported Python is written in assets/pytorch/NAME.py.in, with these additions:
//
//   %if a b|!c, %elif …, %else, %end   keep lines if a holds, and b does or c does not
//   %include NAME                      the lines of another template
//   {{a}}                              the text of the fact a
//   {{a b?yes|no}}                     one of two texts, by such a condition; "|no" may be left out
//   code  ## attn.q attn.k             the steps of the graph that this line carries out
namespace blockscope {

/// A fact holds unless its text is empty.
using CodeFacts = std::map<std::string, std::string, std::less<>>;

inline std::string fact_if(bool holds, std::string text = "yes") {
    return holds ? std::move(text) : std::string();
}

struct CodeLine {
    std::string text;
    /// Their names without pass, layer, device and head. "serial:" or "parallel:" before one limits it to such blocks.
    std::vector<std::string> steps;
};

/// A fact's text is put in as it is, and never read as a template. Throws a logic_error for a name that is unknown.
std::vector<CodeLine> fill_template(std::string_view name, const CodeFacts& facts);

std::string code_text(const std::vector<CodeLine>& lines);

}  // namespace blockscope
