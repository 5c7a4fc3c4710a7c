#pragma once

#include <string>
#include <string_view>

#include "engine/base/index.h"

namespace blockscope {

/// A piece of a lesson as its author wrote it, with its place for messages.
struct Passage {
    std::string text;
    std::string file;
    Index line = 1;

    bool empty() const { return text.empty(); }
    /// "lesson.md, line 3: message"
    InputError error(std::string_view message) const {
        return InputError(file + ", line " + std::to_string(line) + ": " + std::string(message));
    }
    /// Runs `work`, and gives this place to any InputError that has none in this file yet.
    template <class Work>
    auto blame(const Work& work) const {
        try {
            return work();
        } catch (const InputError& problem) {
            if (std::string_view(problem.what()).starts_with(file + ", line ")) throw;
            throw error(problem.what());
        }
    }
};

}  // namespace blockscope
