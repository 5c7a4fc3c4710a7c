#include "engine/formats/safetensors_header.h"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "engine/base/text.h"
#include "engine/formats/json_value.h"
#include "engine/formats/precision.h"

namespace blockscope {

void SafetensorsHeader::add(const std::string& name, const std::vector<Index>& shape, std::string_view type) {
    Index size = bytes_per_number(precision_of_dtype(type).value());
    for (const Index extent : shape) size = checked_product(size, extent);
    const Index first = std::exchange(data_bytes_, checked_sum(data_bytes_, size));
    entries_.push_back(fmt::format(R"({}:{{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})", json_string(name),
                                   type, fmt::join(shape, ","), first, data_bytes_));
}

std::string SafetensorsHeader::bytes() const {
    std::string json = "{" + joined(entries_, ",") + "}";
    // Readers that map the file want aligned numbers.
    json.resize((json.size() + 7) / 8 * 8, ' ');
    const auto length = std::bit_cast<std::array<char, sizeof(std::uint64_t)>>(std::uint64_t{json.size()});
    return std::string(length.begin(), length.end()) + json;
}

}  // namespace blockscope
