#include "engine/model/layer_set.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/text.h"

namespace blockscope {

LayerSet LayerSet::parse(std::string_view text, std::string_view name) {
    LayerSet set;
    std::string plain = lower_case(trimmed(text));
    if (plain == "none") return set;
    for (const std::string_view dash : {"–", "—", "−", "..", " -", "- "}) {
        for (std::size_t at = plain.find(dash); at != std::string::npos; at = plain.find(dash))
            plain.replace(at, dash.size(), "-");
    }
    for (const std::string_view piece : split(plain, ",; []")) {
        const std::size_t dash = piece.find('-');
        const Index first = parse_integer(piece.substr(0, dash)).value_or(0);
        const Index last = dash == std::string_view::npos ? first : parse_integer(piece.substr(dash + 1)).value_or(0);
        if (first < 1 || last < first) {
            throw InputError(fmt::format("{} has \"{}\", but takes layers counted from 1, such as 2 or 2,5-7.", name,
                                         excerpt(piece, 40)));
        }
        const Range layers{first - 1, last - first + 1};
        if (set.count(layers) > 0) throw InputError(fmt::format("{} has \"{}\" more than once.", name, piece));
        set.add(layers);
    }
    return set;
}

std::string LayerSet::text() const {
    std::vector<std::string> pieces;
    for (const Range& range : ranges_)
        pieces.push_back(range.size == 1 ? std::to_string(range.end())
                                         : fmt::format("{}-{}", range.first + 1, range.end()));
    return joined(pieces, ",");
}

Range LayerSet::range_of(Index layer) const {
    const auto found = std::ranges::upper_bound(ranges_, layer, {}, &Range::end);
    return found != ranges_.end() && found->contains(layer) ? *found : Range{};
}

Index LayerSet::count(Range layers) const {
    Index total = 0;
    auto range = std::ranges::upper_bound(ranges_, layers.first, {}, &Range::end);
    for (; range != ranges_.end() && range->first < layers.end(); ++range)
        total += std::min(range->end(), layers.end()) - std::max(range->first, layers.first);
    return total;
}

void LayerSet::add(Range layers) {
    if (layers.size <= 0) return;
    remove(layers);
    ranges_.insert(std::ranges::upper_bound(ranges_, layers.first, {}, &Range::first), layers);
}

void LayerSet::remove(Range layers) {
    if (count(layers) == 0) return;
    std::vector<Range> kept;
    for (const Range& range : ranges_) {
        const Index after = std::max(range.first, layers.end());
        if (range.first < layers.first)
            kept.push_back({range.first, std::min(range.end(), layers.first) - range.first});
        if (after < range.end()) kept.push_back({after, range.end() - after});
    }
    ranges_ = std::move(kept);
}

}  // namespace blockscope
