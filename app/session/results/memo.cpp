#include "app/session/results/memo.h"

#include <algorithm>
#include <utility>

namespace blockscope {

const Finding<void>* Memo::find(const std::string& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end()) return nullptr;
    Entry& entry = found->second;
    if (!entry.result) return nullptr;
    entry.last_use = ++uses_;
    return &*entry.result;
}

void Memo::keep(const std::string& key, Finding<void> result) {
    const auto [entry, is_new] = entries_.try_emplace(key);
    if (!entry->second.result.has_value()) ++held_;
    if (!is_new) room_ = std::min(room_ + 1, max_room_);
    entry->second = {std::move(result), ++uses_};

    const auto oldest = [&](bool held) {
        const auto rank = [&](const Entry& each) { return std::pair(each.result.has_value() != held, each.last_use); };
        return std::min_element(entries_.begin(), entries_.end(),
                                [&](const auto& a, const auto& b) { return rank(a.second) < rank(b.second); });
    };
    if (held_ > room_) {
        oldest(true)->second.result.reset();
        --held_;
    }
    if (entries_.size() > 2 * max_room_) entries_.erase(oldest(false));
}

}  // namespace blockscope
