#include "engine/formats/safetensors.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/base/large_pages.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/formats/json_value.h"
#include "engine/formats/safetensors_header.h"

namespace blockscope {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

/// A file is the header's length, the header in JSON, then the tensors' bytes.
constexpr Index length_field_bytes = 8;

template <class Number>
Number number_at(const char* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

float from_f32(const char* bytes) {
    return number_at<float>(bytes);
}

float from_f64(const char* bytes) {
    return static_cast<float>(number_at<double>(bytes));
}

template <HalfType Type>
float from_half(const char* bytes) {
    return widen(Type, number_at<Half>(bytes));
}

/// Returns whether all are finite. One loop per type lets the compiler inline `decode`.
template <float (*decode)(const char*), std::size_t width>
bool decode_all(std::string_view bytes, float* values) {
    bool finite = true;
    for (std::size_t at = 0; at < bytes.size() / width; ++at) {
        values[at] = decode(bytes.data() + at * width);
        finite &= std::isfinite(values[at]);
    }
    return finite;
}

struct NumberType {
    std::string_view name;
    Index bytes;
    bool (*decode)(std::string_view bytes, float* values);
};

constexpr std::array<NumberType, 4> number_types{{{"F32", 4, decode_all<from_f32, 4>},
                                                  {"F16", 2, decode_all<from_half<HalfType::F16>, 2>},
                                                  {"BF16", 2, decode_all<from_half<HalfType::BF16>, 2>},
                                                  {"F64", 8, decode_all<from_f64, 8>}}};

const NumberType* find_number_type(std::string_view name) {
    const auto found = std::ranges::find(number_types, name, &NumberType::name);
    return found == number_types.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_cut_off(const ByteSource& file, Index needed) {
    throw InputError(fmt::format("{} is cut off: it has {} and needs at least {}. Download or copy it again.",
                                 file.name, counted(file.size, "byte"), grouped(needed)));
}

Index header_length(const ByteSource& file) {
    if (file.size <= length_field_bytes) refuse_cut_off(file, length_field_bytes + 2);
    const std::string start = file.read({0, length_field_bytes + 1});
    if (start.back() != '{') throw InputError(fmt::format("{} is not a safetensors file.", file.name));
    const auto length = number_at<std::uint64_t>(start.data());
    if (length > limits::header_bytes) {
        throw InputError(fmt::format("{} declares a header of {} bytes, over the limit of {} MiB.", file.name, length,
                                     limits::header_bytes >> 20U));
    }
    return static_cast<Index>(length);
}

std::vector<Index> header_numbers(const JsonValue& list) {
    std::vector<Index> numbers;
    for (const JsonValue& item : list.items()) {
        numbers.push_back(item.integer());
        if (numbers.back() < 0) item.refuse("must be 0 or more.");
        if (numbers.back() > Index{1} << 60U) item.refuse("that lies far outside the file.");
    }
    return numbers;
}

StoredTensor header_entry(const std::string& name, const JsonValue& entry, Index data_start,
                          const std::shared_ptr<const ByteSource>& file) {
    const std::vector<Index> offsets = header_numbers(entry.at("data_offsets"));
    if (offsets.size() != 2 || offsets[0] > offsets[1]) entry.at("data_offsets").refuse("must be [begin, end].");
    StoredTensor tensor{name, entry.at("dtype").text(), header_numbers(entry.at("shape")), file,
                        Range{data_start + offsets[0], offsets[1] - offsets[0]}};
    if (const NumberType* type = find_number_type(tensor.type)) {
        // In doubles, which cannot overflow and are exact for any file that fits on a disk.
        auto needed = static_cast<double>(type->bytes);
        for (const Index size : tensor.shape) needed *= static_cast<double>(size);
        if (needed != static_cast<double>(tensor.bytes.size)) {
            entry.at("data_offsets")
                .refuse(fmt::format("{} numbers of shape {} take {:.0f} bytes.", tensor.type,
                                    stored_shape_text(tensor.shape), needed));
        }
    }
    return tensor;
}

void check_tiling(const Checkpoint& checkpoint, Index data_start, const ByteSource& file) {
    std::vector<const StoredTensor*> in_order;
    for (const auto& entry : checkpoint) in_order.push_back(&entry.second);
    std::ranges::sort(in_order, {},
                      [](const auto* tensor) { return std::pair(tensor->bytes.first, tensor->bytes.size); });

    // In a cut-off file the offsets agree with each other and only the end is missing.
    Index end = data_start;
    const StoredTensor* misplaced = nullptr;
    for (const StoredTensor* tensor : in_order) {
        if (tensor->bytes.first != end && misplaced == nullptr) misplaced = tensor;
        end = tensor->bytes.end();
    }
    if (end > file.size && misplaced == nullptr) refuse_cut_off(file, end);
    if (end > file.size) {
        throw InputError(fmt::format("{} is damaged: the offsets of {} end at byte {}, outside the file's {}.",
                                     file.name, in_order.back()->name, grouped(end), counted(file.size, "byte")));
    }
    if (misplaced != nullptr) {
        throw InputError(fmt::format("{} is damaged: the offsets of {} overlap another tensor or leave a gap.",
                                     file.name, misplaced->name));
    }
    if (end < file.size) {
        throw InputError(fmt::format("{} is damaged: it has {} after its last tensor.", file.name,
                                     counted(file.size - end, "byte")));
    }
}

void append_halves(const Tensor& matrix, std::string& file) {
    std::vector<Half> halves(matrix.shape.columns.size);
    for (Index row = 0; row < matrix.shape.rows.size; ++row) {
        for (Index column = 0; column < std::ssize(halves); ++column) halves[column] = matrix.half->bits(row, column);
        file.append(reinterpret_cast<const char*>(halves.data()), halves.size() * sizeof(Half));
    }
}

}  // namespace

Steps<std::vector<float>> StoredTensor::read() const {
    return read({0, count()});
}

Steps<std::vector<float>> StoredTensor::read(Range part) const {
    const NumberType* number = find_number_type(type);
    if (number == nullptr) {
        throw InputError(
            fmt::format("{}: {} holds {} numbers. Blockscope reads F32, F16, BF16 and F64, not quantised weights.",
                        file->name, name, type));
    }
    constexpr Index chunk_bytes = 1 << 16;
    const Range wanted{bytes.first + part.first * number->bytes, part.size * number->bytes};
    std::vector<float> values = reserved_floats(part.size);
    for (Index first = wanted.first; first < wanted.end(); first += chunk_bytes) {
        const Range range{first, std::min(chunk_bytes, wanted.end() - first)};
        const std::string chunk = co_await file->read_in_steps(range);
        const std::size_t done = values.size();
        values.resize(done + chunk.size() / number->bytes);
        if (number->decode(chunk, &values[done])) continue;
        const auto bad = std::ranges::find_if(values, [](float x) { return !std::isfinite(x); });
        refuse_number(part.first + (bad - values.begin()), *bad);
    }
    refuse_if_changed();
    co_return values;
}

Index StoredTensor::count() const {
    const NumberType* number = find_number_type(type);
    return number != nullptr ? bytes.size / number->bytes : 0;
}

std::optional<HalfType> StoredTensor::half_type() const {
    if (type == "F16") return HalfType::F16;
    if (type == "BF16") return HalfType::BF16;
    return std::nullopt;
}

void StoredTensor::refuse_number(Index element, float value) const {
    throw InputError(fmt::format("{}: {} holds {} at element {}. The file is damaged, or its training diverged.",
                                 file->name, name, std::isnan(value) ? "NaN (not a number)" : "infinity",
                                 grouped(element)));
}

void StoredTensor::refuse_if_changed() const {
    if (!file->has_changed || !file->has_changed()) return;
    throw InputError(fmt::format("{} changed while it was being read. Open it again once it is whole.", file->name));
}

bool is_half_precision(const Checkpoint& checkpoint) {
    Index lead = 0;
    for (const auto& [name, tensor] : checkpoint) lead += tensor.half_type() ? tensor.count() : -tensor.count();
    return lead > 0;
}

void refuse_other_formats(const ByteSource& source) {
    const std::string start = source.read({0, std::min<Index>(source.size, 64)});
    if (std::ssize(start) > length_field_bytes && start[length_field_bytes] == '{' &&
        number_at<std::uint64_t>(start.data()) <= limits::header_bytes) {
        return;
    }
    const auto refuse = [&](std::string_view what) { throw InputError(fmt::format("{} is {}", source.name, what)); };
    if (start.starts_with("version https://git-lfs")) {
        refuse("a Git LFS pointer, not the file itself. Run \"git lfs pull\" in its folder.");
    }
    if (start.starts_with("GGUF")) refuse("a GGUF file. Blockscope needs the model's safetensors version.");
    // torch.save writes a zip of pickles, and once wrote a bare pickle: 0x80, then its protocol number.
    if (start.starts_with("PK\x03\x04") || (start.size() > 1 && start[0] == '\x80' && Range{2, 4}.contains(start[1]))) {
        refuse("a PyTorch pickle or other archive. Blockscope needs the model's safetensors version.");
    }
    if (const std::string lower = lower_case(trimmed(start));
        lower.starts_with("<!doctype") || lower.starts_with("<html")) {
        refuse("a web page. Download the file itself, not the page that shows it.");
    }
}

Checkpoint open_safetensors(ByteSource source) {
    const auto file = std::make_shared<const ByteSource>(std::move(source));
    refuse_other_formats(*file);
    const Range text{length_field_bytes, header_length(*file)};
    if (text.end() > file->size) refuse_cut_off(*file, text.end());

    const JsonValue header = JsonValue::parse(file->read(text), "The header of " + file->name);
    Checkpoint checkpoint;
    for (const std::string& name : header.keys()) {
        if (name != "__metadata__") checkpoint.emplace(name, header_entry(name, header.at(name), text.end(), file));
    }
    check_tiling(checkpoint, text.end(), *file);
    return checkpoint;
}

std::string to_safetensors(const Weights& weights) {
    SafetensorsHeader header;
    for (const auto& [name, tensor] : weights) {
        const std::string_view type = !tensor->half ? "F32" : tensor->half->type == HalfType::F16 ? "F16" : "BF16";
        header.add(name, {tensor->shape.all_rows(), tensor->shape.columns.size}, type, find_number_type(type)->bytes);
    }
    std::string file = header.bytes();
    file.reserve(file.size() + header.data_bytes());
    for (const auto& [name, tensor] : weights) {
        if (tensor->half) {
            append_halves(*tensor, file);
        } else {
            file.append(reinterpret_cast<const char*>(tensor->values.data()), tensor->values.size() * sizeof(float));
        }
    }
    return file;
}

std::string stored_shape_text(const std::vector<Index>& shape) {
    std::vector<std::string> sizes(shape.size());
    std::ranges::transform(shape, sizes.begin(), [](Index size) { return std::to_string(size); });
    return "[" + joined(sizes, ", ") + "]";
}

}  // namespace blockscope
