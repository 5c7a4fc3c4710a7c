#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// A regular expression over Unicode text, run by Oniguruma as in the tokenizers library. Copies share the compiled
/// form, and any thread may use them.
class Pattern {
public:
    /// Throws an InputError that gives the fault.
    explicit Pattern(std::string_view expression);

    /// In order. Some may be empty.
    std::vector<Range> matches(std::string_view text) const;
    /// The matches and the gaps between them, in order. None is empty, and together they cover `text`.
    std::vector<Range> isolate(std::string_view text) const;

private:
    struct Compiled;
    std::shared_ptr<const Compiled> compiled_;
};

}  // namespace blockscope
