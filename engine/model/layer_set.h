#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// Some of a model's layers, counted from 0 through the prelude, the looped stack and the coda.
class LayerSet {
public:
    /// "2, 5-7", counted from 1, or "none". Throws an InputError that begins with `name`.
    static LayerSet parse(std::string_view text, std::string_view name);

    /// What parse() reads; empty for no layers.
    std::string text() const;
    /// In order and apart, though they may touch: a range that runs twice does so as a whole.
    const std::vector<Range>& ranges() const { return ranges_; }
    bool empty() const { return ranges_.empty(); }
    /// The range that holds this layer, or an empty one.
    Range range_of(Index layer) const;
    bool contains(Index layer) const { return range_of(layer).size > 0; }
    /// How many of these layers it holds.
    Index count(Range layers) const;

    /// As one range, which takes these layers from any others.
    void add(Range layers);
    void remove(Range layers);

    bool operator==(const LayerSet&) const = default;

private:
    std::vector<Range> ranges_;
};

}  // namespace blockscope
