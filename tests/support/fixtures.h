#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "app/platform/files.h"
#include "engine/base/error.h"
#include "engine/formats/json_value.h"
#include "engine/model/weights.h"

namespace blockscope {

/// The folders that tests/reference/make_references.py makes.
inline std::filesystem::path reference_checkpoint(std::string_view name) {
    return std::filesystem::path(BLOCKSCOPE_TEST_DIR) / "reference/checkpoints" / name;
}

inline std::set<std::string> reference_checkpoint_names() {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(reference_checkpoint(""))) {
        names.insert(entry.path().filename().string());
    }
    return names;
}

inline JsonValue reference_facts(std::string_view name) {
    return JsonValue::parse(read_text_file(reference_checkpoint(name) / "expected.json"), name);
}

inline bool same_numbers(const Weights& a, const Weights& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
        return x.first == y.first && x.second->shape == y.second->shape &&
               in_floats(x.second->view()).values == in_floats(y.second->view()).values;
    });
}

/// The message that `action` is refused with. Any exception but an InputError fails the test.
template <class Action>
std::string refusal_of(Action action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "(not refused)";
}

}  // namespace blockscope
