#include "engine/formats/saved_array.h"

#include <algorithm>

namespace blockscope {

Steps<std::vector<float>> decode_numbers(std::string_view bytes, Precision precision, bool big_endian) {
    constexpr std::size_t chunk_bytes = 1 << 18;
    const auto width = static_cast<std::size_t>(bytes_per_number(precision));
    std::vector<float> values;
    values.reserve(bytes.size() / width);
    for (std::size_t at = 0; at < bytes.size(); at += chunk_bytes) {
        co_await Pause();
        std::string chunk(bytes.substr(at, chunk_bytes));
        for (std::size_t end = width; big_endian && end <= chunk.size(); end += width)
            std::reverse(chunk.data() + end - width, chunk.data() + end);
        values.resize((at + chunk.size()) / width);
        decode_floats(chunk, precision, values.data() + at / width);
    }
    co_return values;
}

}  // namespace blockscope
