#include "app/course/answers/axis_labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <utility>

#include "app/course/answers/asked.h"
#include "app/course/answers/typed_text.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// What people call each kind of axis, with the words of a label run together.
constexpr std::array<std::pair<std::string_view, std::string_view>, 14> axis_spellings{{
    {"row", "row r height high tall"},
    {"column", "column c width wide"},
    {"head", "head h nh plane kvhead attentionhead"},
    {"token", "token t n l s seq seqlen sequence len length long position pos word context ctx"},
    {"query", "query q"},
    {"key", "key k"},
    {"feature", "feature d dim dimension width wide channel number value hidden"},
    {"model width", "dmodel model embedding embed embd emb"},
    {"head width", "dhead dk dv dh hd hs headwidth headdim headdimension headsize columnperhead dimperhead"},
    {"ffn width", "dff dffn ffnwidth"},
    {"input", "input in din infeature"},
    {"output", "output out dout outfeature"},
    {"vocabulary", "vocabulary vocab v id tokenid logit"},
    {"batch", "batch b"},
}};

std::vector<std::string> kinds_spelt(std::string_view spelling) {
    std::vector<std::string> kinds;
    for (const auto& [kind, spellings] : axis_spellings) {
        if (std::ranges::count(split(spellings, " "), spelling) > 0) kinds.emplace_back(kind);
    }
    return kinds;
}

/// The names of axis `at`, and all that follows from them.
AxisNames kinds_of_axis(const std::vector<AxisNames>& axes, std::size_t at) {
    AxisNames kinds = axes[at];
    const auto is = [&](std::string_view kind) { return has_word(kinds, kind); };
    const auto some_axis_is = [&](std::string_view kind) {
        return std::ranges::any_of(axes, [&](const AxisNames& axis) { return has_word(axis, kind); });
    };
    if (is("query") || is("key") || is("position") || is("vocabulary")) kinds.emplace_back("token");
    if (is("token") && !is("key") && some_axis_is("key")) kinds.emplace_back("query");
    if (is("column") && some_axis_is("input")) kinds.emplace_back("output");
    if (is("column") || is("input") || is("output")) kinds.emplace_back("feature");
    if (is("feature")) kinds.emplace_back(some_axis_is("head") ? "head width" : "model width");
    if (is("feature")) kinds.emplace_back("ffn width");
    if (at + 2 == axes.size() && !some_axis_is("row")) kinds.emplace_back("row");
    if (at + 1 == axes.size() && !is("row")) kinds.emplace_back("column");
    return kinds;
}

/// Either the whole label is a name of the axis, or each of its words is: "token rows", "number of heads".
bool label_fits(const std::vector<std::string>& label, const AxisNames& kinds) {
    std::vector<std::string> words;
    for (const std::string& word : label) words.push_back(noun_of(word));
    const auto fits = [&](const std::string& spelling) {
        return has_word(kinds, spelling) || std::ranges::any_of(kinds_spelt(spelling), [&](const std::string& kind) {
                   return has_word(kinds, kind);
               });
    };
    if (const std::string whole = joined(words, ""); !kinds_spelt(whole).empty()) return fits(whole);
    std::erase_if(words, [](const std::string& word) {
        return is_among(word, {"n", "num", "number", "count", "size", "length", "len", "dim", "dimension", "new"});
    });
    return label.empty() || (!words.empty() && std::ranges::all_of(words, fits));
}

[[noreturn]] void refuse_labels(std::string_view cause) {
    throw InputError(fmt::format("{} Type only the sizes, in order, such as 5 × 7.", cause));
}

}  // namespace

std::vector<Index> sizes_in_axis_order(const std::vector<LabelledSize>& sizes, const std::vector<AxisNames>& axes) {
    std::vector<AxisNames> kinds;
    for (std::size_t at = 0; at < axes.size(); ++at) kinds.push_back(kinds_of_axis(axes, at));
    const auto fits = [&](std::size_t size, std::size_t axis) { return label_fits(sizes[size].label, kinds[axis]); };

    std::vector<Index> as_typed;
    bool in_order = true;
    for (std::size_t at = 0, next_axis = 0; at < sizes.size(); ++at) {
        const std::vector<std::string>& label = sizes[at].label;
        as_typed.push_back(sizes[at].size);
        const auto is_named = [&](const AxisNames& axis) { return label_fits(label, axis); };
        // With another number of sizes, one may be for an axis that the shape does not have.
        const bool extra = sizes.size() != axes.size() && (label.empty() || is_named({"batch", "head"}));
        if (extra) continue;
        if (std::ranges::none_of(kinds, is_named))
            refuse_labels(fmt::format("{} names no axis of this shape.", quoted_answer(joined(label, " "))));
        while (next_axis < axes.size() && !fits(at, next_axis)) ++next_axis;
        in_order = in_order && next_axis++ < axes.size();
    }
    if (in_order) return as_typed;

    // A lone label may be meant for the whole shape, so it moves nothing.
    const auto labels = std::ranges::count_if(sizes, [](const LabelledSize& size) { return !size.label.empty(); });
    constexpr std::size_t max_axes = 6;
    std::set<std::vector<Index>> readings;
    std::vector<std::size_t> order(axes.size());
    std::iota(order.begin(), order.end(), 0);
    for (bool more = labels > 1 && sizes.size() == axes.size() && axes.size() <= max_axes; more;
         more = std::next_permutation(order.begin(), order.end())) {
        std::vector<Index> reading;
        while (reading.size() < order.size() && fits(order[reading.size()], reading.size()))
            reading.push_back(as_typed[order[reading.size()]]);
        if (reading.size() == order.size()) readings.insert(reading);
    }
    if (readings.size() != 1) refuse_labels("Those names do not tell which size belongs to which axis.");
    return *readings.begin();
}

}  // namespace blockscope
