#pragma once

#include <algorithm>
#include <string>
#include <vector>

// Three-way merges, for what two windows can change at once. `base` is what this window last saw on the disk, `mine` is
// what it has made of that, and `theirs` is what is on the disk now. Nothing that either side added is dropped.
namespace blockscope {

template <class Value>
Value merged_value(const Value& base, const Value& mine, const Value& theirs) {
    return mine == base ? theirs : mine;
}

/// Edits to different places are both made. Where they touch, both texts are kept whole, with `gap` between.
std::string merged_text(const std::string& base, const std::string& mine, const std::string& theirs,
                        const std::string& gap);

/// An edited item counts as one removed and one added, so an item that both sides edited is kept in both forms.
template <class Item>
std::vector<Item> merged_list(const std::vector<Item>& base, const std::vector<Item>& mine,
                              const std::vector<Item>& theirs) {
    if (mine == base || mine == theirs) return theirs;
    const auto copies = [](const std::vector<Item>& list, const Item& item) { return std::ranges::count(list, item); };
    const auto wanted = [&](const Item& item) {
        const auto before = copies(base, item);
        const auto own = copies(mine, item);
        const auto other = copies(theirs, item);
        return own > before || other > before ? std::max(own, other) : std::min(own, other);
    };
    std::vector<Item> merged;
    for (const Item& item : mine) {
        if (copies(merged, item) < wanted(item)) merged.push_back(item);
    }
    auto next = merged.begin();
    for (const Item& item : theirs) {
        if (copies(merged, item) < wanted(item)) {
            next = merged.insert(next, item) + 1;
        } else if (const auto found = std::ranges::find(merged, item); found != merged.end()) {
            next = found + 1;
        }
    }
    return merged;
}

}  // namespace blockscope
