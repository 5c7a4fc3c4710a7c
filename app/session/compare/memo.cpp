#include "app/session/compare/memo.h"

#include <algorithm>
#include <utility>

namespace blockscope {

const std::any* Memo::use(const std::string& key) {
    const auto found = entries_.find(key);
    if (found == entries_.end() || !found->second.value.has_value()) return nullptr;
    found->second.last_use = ++uses_;
    return &found->second.value;
}

void Memo::keep(const std::string& key, std::any value) {
    constexpr std::size_t max_room = 1024;
    const auto [entry, is_new] = entries_.try_emplace(key);
    if (!entry->second.value.has_value()) ++held_;
    if (!is_new) room_ = std::min(room_ + 1, max_room);
    entry->second = {std::move(value), ++uses_};

    const auto oldest = [&](bool held) {
        const auto rank = [&](const Entry& each) { return std::pair(each.value.has_value() != held, each.last_use); };
        return std::min_element(entries_.begin(), entries_.end(),
                                [&](const auto& a, const auto& b) { return rank(a.second) < rank(b.second); });
    };
    if (held_ > room_) {
        oldest(true)->second.value.reset();
        --held_;
    }
    if (entries_.size() > 2 * max_room) entries_.erase(oldest(false));
}

}  // namespace blockscope
