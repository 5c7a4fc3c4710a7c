#include "engine/formats/npy.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace blockscope {
namespace {

struct NpyHeader {
    Precision precision = Precision::Float32;
    bool big_endian = false;
    bool fortran_order = false;
    std::vector<Index> shape;
    std::string_view data;
};

[[noreturn]] void refuse_damaged_npy(std::string_view label) {
    throw InputError(fmt::format("{} is not a whole NumPy array. Save it again with numpy.savez.", label));
}

/// What follows a key in {'descr': '<f4', 'fortran_order': False, 'shape': (4, 6), }
std::string_view npy_field(std::string_view header, std::string_view key, std::string_view label) {
    const std::string start = fmt::format("'{}':", key);
    const std::size_t at = header.find(start);
    if (at == std::string_view::npos) refuse_damaged_npy(label);
    return trimmed(header.substr(at + start.size()));
}

/// `type` is such as '<f4', with whatever follows it.
Precision npy_precision(std::string_view type, std::string_view label) {
    const std::string_view code = type.substr(std::min<std::size_t>(2, type.size()));
    if (code.starts_with("f8'")) return Precision::Float64;
    if (code.starts_with("f4'")) return Precision::Float32;
    if (code.starts_with("f2'")) return Precision::Float16;
    // NumPy has no bfloat16 of its own, and writes that of ml_dtypes and JAX as two raw bytes.
    if (code.starts_with("V2'")) return Precision::BFloat16;
    if (code.starts_with('O')) {
        throw InputError(
            fmt::format("{} is an array of Python objects, which is stored as a pickle and is never opened. Save each "
                        "tensor under its own name: numpy.savez(file, **tensors).",
                        label));
    }
    throw InputError(fmt::format("{} does not hold floating-point numbers of 16, 32 or 64 bits.", label));
}

std::vector<Index> npy_shape(std::string_view tuple, std::string_view label) {
    constexpr std::size_t max_axes = 64;
    const std::size_t end = tuple.find(')');
    if (!tuple.starts_with('(') || end == std::string_view::npos) refuse_damaged_npy(label);
    std::vector<Index> shape;
    for (const std::string_view size : split(tuple.substr(1, end - 1), ",")) {
        shape.push_back(parse_integer(size).value_or(-1));
        if (shape.back() < 0 || shape.size() > max_axes) refuse_damaged_npy(label);
    }
    return shape;
}

/// A file is the magic, two bytes of version, the header's length, the header, and then the numbers.
NpyHeader parse_npy_header(std::string_view bytes, std::string_view label) {
    constexpr std::size_t length_at = 8;
    if (!bytes.starts_with(npy_magic) || bytes.size() < length_at + 4) refuse_damaged_npy(label);
    const std::size_t start = length_at + (bytes[npy_magic.size()] == 1 ? 2 : 4);
    std::size_t length = 0;
    for (std::size_t at = start; at-- > length_at;) length = length << 8U | static_cast<unsigned char>(bytes[at]);
    if (length > bytes.size() - start) refuse_damaged_npy(label);

    const std::string_view text = bytes.substr(start, length);
    const std::string_view type = npy_field(text, "descr", label);
    NpyHeader header{npy_precision(type, label), type.starts_with("'>"),
                     npy_field(text, "fortran_order", label).starts_with("True"),
                     npy_shape(npy_field(text, "shape", label), label), bytes.substr(start + length)};
    // In doubles, which are exact for any size that fits in memory.
    auto needed = static_cast<double>(bytes_per_number(header.precision));
    for (const Index size : header.shape) needed *= static_cast<double>(size);
    if (needed != static_cast<double>(header.data.size())) refuse_damaged_npy(label);
    return header;
}

/// In Fortran's order the first axis runs fastest.
Steps<std::vector<float>> from_fortran_order(const std::vector<float>& stored, const std::vector<Index>& shape) {
    std::vector<float> values(stored.size());
    for (Index at = 0; at < std::ssize(stored); ++at) {
        if (at % 65536 == 0) co_await Pause();
        Index rest = at;
        Index to = 0;
        for (const Index size : shape) {
            to = to * size + rest % size;
            rest /= size;
        }
        values[to] = stored[at];
    }
    co_return values;
}

}  // namespace

Steps<SavedArray> read_npy(std::string_view bytes, std::string label) {
    const NpyHeader header = parse_npy_header(bytes, label);
    SavedArray array{.shape = header.shape, .precision = header.precision};
    array.values = co_await decode_numbers(header.data, header.precision, header.big_endian);
    if (header.fortran_order) array.values = co_await from_fortran_order(array.values, header.shape);
    co_return array;
}

}  // namespace blockscope
