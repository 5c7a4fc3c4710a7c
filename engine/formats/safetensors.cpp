#include "engine/formats/safetensors.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/base/large_pages.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"
#include "engine/formats/json_value.h"
#include "engine/formats/precision.h"
#include "engine/formats/safetensors_header.h"

namespace blockscope {
namespace {

/// A file is the header's length, the header in JSON, then the tensors' bytes.
constexpr Index length_field_bytes = 8;

/// `start` must hold the whole length field.
std::uint64_t declared_header_length(const std::string& start) {
    std::uint64_t length = 0;
    std::memcpy(&length, start.data(), sizeof length);
    return length;
}

[[noreturn]] void refuse_cut_off(const ByteSource& file, Index needed) {
    throw InputError(fmt::format("{} is cut off: it has {} and needs at least {}. Download or copy it again.",
                                 file.name, counted(file.size, "byte"), grouped(needed)));
}

Index header_length(const ByteSource& file) {
    if (file.size <= length_field_bytes) refuse_cut_off(file, length_field_bytes + 2);
    const std::string start = file.read({0, length_field_bytes + 1});
    if (start.back() != '{') throw InputError(fmt::format("{} is not a safetensors file.", file.name));
    const std::uint64_t length = declared_header_length(start);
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
    if (const std::optional<Precision> precision = precision_of_dtype(tensor.type)) {
        // In doubles, which cannot overflow and are exact for any file that fits on a disk.
        auto needed = static_cast<double>(bytes_per_number(*precision));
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
    const std::optional<Precision> precision = precision_of_dtype(type);
    if (!precision) {
        throw InputError(
            fmt::format("{}: {} holds {} numbers. Blockscope reads F32, F16, BF16 and F64, not quantised weights.",
                        file->name, name, type));
    }
    constexpr Index chunk_bytes = 1 << 16;
    const Index width = bytes_per_number(*precision);
    const Range wanted{bytes.first + part.first * width, part.size * width};
    std::vector<float> values = reserved_floats(part.size);
    for (Index first = wanted.first; first < wanted.end(); first += chunk_bytes) {
        const Range range{first, std::min(chunk_bytes, wanted.end() - first)};
        const std::string chunk = co_await file->read_in_steps(range);
        const std::size_t done = values.size();
        values.resize(done + chunk.size() / width);
        if (decode_floats(chunk, *precision, &values[done])) continue;
        const auto bad = std::ranges::find_if(values, [](float x) { return !std::isfinite(x); });
        refuse_number(part.first + (bad - values.begin()), *bad);
    }
    refuse_if_changed();
    co_return values;
}

Index StoredTensor::count() const {
    const std::optional<Precision> precision = precision_of_dtype(type);
    return precision ? bytes.size / bytes_per_number(*precision) : 0;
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
        declared_header_length(start) <= limits::header_bytes) {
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
        header.add(name, {tensor->shape.all_rows(), tensor->shape.columns.size}, type);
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
