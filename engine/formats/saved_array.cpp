#include "engine/formats/saved_array.h"

#include <algorithm>
#include <bit>

#include "engine/base/half.h"

namespace blockscope {
namespace {

template <class Number, HalfType type = HalfType::F16>
void append_decoded(std::string_view bytes, bool big_endian, std::vector<float>& values) {
    std::array<char, sizeof(Number)> one{};
    for (; bytes.size() >= one.size(); bytes.remove_prefix(one.size())) {
        bytes.copy(one.data(), one.size());
        if (big_endian) std::ranges::reverse(one);
        if constexpr (std::is_same_v<Number, Half>) {
            values.push_back(widen(type, std::bit_cast<Half>(one)));
        } else {
            values.push_back(static_cast<float>(std::bit_cast<Number>(one)));
        }
    }
}

}  // namespace

Index bytes_per_number(Precision precision) {
    return precision == Precision::Float64 ? 8 : precision == Precision::Float32 ? 4 : 2;
}

Steps<std::vector<float>> decode_numbers(std::string_view bytes, Precision precision, bool big_endian) {
    constexpr std::array decoders{append_decoded<double>, append_decoded<float>, append_decoded<Half>,
                                  append_decoded<Half, HalfType::BF16>};
    constexpr std::size_t chunk_bytes = 1 << 18;
    std::vector<float> values;
    values.reserve(std::ssize(bytes) / bytes_per_number(precision));
    for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
        co_await Pause();
        decoders.at(static_cast<std::size_t>(precision))(bytes.substr(at, chunk_bytes), big_endian, values);
    }
    co_return values;
}

}  // namespace blockscope
