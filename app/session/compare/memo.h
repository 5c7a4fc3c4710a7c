#pragma once

#include <any>
#include <cstddef>
#include <map>
#include <memory>
#include <string>

namespace blockscope {

/// Results by key. When it is full it drops the one that has gone unused longest. If a dropped result is needed again,
/// there was too little room for what is in use, and it grows.
class Memo {
public:
    /// Null if there is none.
    template <class Value>
    std::shared_ptr<const Value> find(const std::string& key) {
        const std::any* known = use(key);
        return known != nullptr ? std::any_cast<std::shared_ptr<const Value>>(*known) : nullptr;
    }
    /// `value` holds a shared_ptr to const.
    void keep(const std::string& key, std::any value);

private:
    /// A dropped entry stays for a while without its value.
    struct Entry {
        std::any value;
        std::size_t last_use = 0;
    };

    const std::any* use(const std::string& key);

    std::map<std::string, Entry> entries_;
    std::size_t uses_ = 0;
    std::size_t held_ = 0;
    std::size_t room_ = 64;
};

}  // namespace blockscope
