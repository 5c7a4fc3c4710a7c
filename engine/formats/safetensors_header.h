#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/base/index.h"

namespace blockscope {

/// The start of a safetensors file, for tensors whose numbers will follow it in the order in which they were added.
class SafetensorsHeader {
public:
    void add(const std::string& name, const std::vector<Index>& shape, std::string_view type = "F32");

    /// Its length, and then its JSON.
    std::string bytes() const;
    Index data_bytes() const { return data_bytes_; }

private:
    std::vector<std::string> entries_;
    Index data_bytes_ = 0;
};

}  // namespace blockscope
