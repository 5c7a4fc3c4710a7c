#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace blockscope {

/// A result that takes time.
template <class Value>
struct Finding {
    /// Until it is `current`, the last one on the same topic, if there is one.
    std::shared_ptr<const Value> value;
    bool current = false;
    /// Why it will never be; empty otherwise.
    std::string problem;

    bool waiting() const { return !current && problem.empty(); }
};

/// How a ResultCache stores one topic. When it is full it drops the result that has gone unused longest. If a dropped
/// result is needed again, there was too little room for what is in use, and it grows up to `max_room`.
class Memo {
public:
    Memo(std::size_t room, std::size_t max_room) : room_(room), max_room_(max_room) {}

    /// Null if there is none.
    const Finding<void>* find(const std::string& key);
    void keep(const std::string& key, Finding<void> result);

private:
    /// A dropped entry stays for a while without its result.
    struct Entry {
        std::optional<Finding<void>> result;
        std::size_t last_use = 0;
    };

    std::map<std::string, Entry> entries_;
    std::size_t uses_ = 0;
    std::size_t held_ = 0;
    std::size_t room_;
    std::size_t max_room_;
};

}  // namespace blockscope
