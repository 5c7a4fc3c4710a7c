#include "engine/formats/saved_tensors.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/base/text.h"
#include "engine/formats/npy.h"
#include "engine/formats/safetensors.h"
#include "engine/formats/safetensors_header.h"
#include "engine/formats/zip_archive.h"

namespace blockscope {
namespace {

constexpr std::string_view how_to_save_tensors =
    "Save the tensors with safetensors.torch.save_file(tensors, file) or numpy.savez(file, **tensors).";

[[noreturn]] void refuse_saved_file(std::string_view file, std::string_view what) {
    throw InputError(fmt::format("{} {} {}", file, what, how_to_save_tensors));
}

[[noreturn]] void refuse_saved_pickle(std::string_view file) {
    refuse_saved_file(file, "is a pickle, as torch.save writes. Opening one can run code, so Blockscope never does.");
}

void require_saved_size(std::string_view file, std::string_view verb, Index bytes) {
    if (bytes <= limits::saved_tensor_bytes) return;
    throw InputError(fmt::format("{} is too large: it {} {}, over the limit of {} MiB. Save fewer tensors or tokens.",
                                 file, verb, counted(bytes, "byte"), limits::saved_tensor_bytes >> 20U));
}

Steps<std::vector<SavedArray>> arrays_of_npz(const std::string& file, std::string_view bytes) {
    ZipArchive archive(file, bytes, limits::saved_tensors);
    Index unpacked = 0;
    for (const ZipArchive::Entry& entry : archive.entries()) {
        if (entry.name.ends_with(".pkl")) refuse_saved_pickle(file);
        unpacked += entry.size;
    }
    require_saved_size(file, "unpacks to", unpacked);

    constexpr std::string_view ending = ".npy";
    std::vector<SavedArray> arrays;
    for (const ZipArchive::Entry& entry : archive.entries()) {
        if (!entry.name.ends_with(ending) || !is_utf8(entry.name))
            refuse_saved_file(file, "is a zip archive of other files than NumPy's arrays.");
        const std::string name = entry.name.substr(0, entry.name.size() - ending.size());
        const std::string label = fmt::format("{}: {}", file, name);
        const std::string content = co_await archive.unpack(entry);
        arrays.push_back(co_await read_npy(content, label));
        arrays.back().name = name;
    }
    co_return arrays;
}

Precision precision_of_stored(const StoredTensor& tensor, std::string_view file) {
    if (const std::optional<Precision> precision = precision_of_dtype(tensor.type)) return *precision;
    throw InputError(fmt::format("{}: {} holds {}, not floating-point numbers of 16, 32 or 64 bits.", file, tensor.name,
                                 tensor.type));
}

/// The numbers are decoded here, since a model's reader refuses the −∞ of masked scores.
Steps<std::vector<SavedArray>> arrays_of_safetensors(const std::string& file, std::string_view bytes) {
    const Checkpoint stored = open_safetensors(source_in_memory(file, bytes));
    if (std::ssize(stored) > limits::saved_tensors) {
        throw InputError(fmt::format("{} has {} entries, over the limit of {}.", file, stored.size(),
                                     grouped(limits::saved_tensors)));
    }
    std::vector<SavedArray> arrays;
    for (const auto& entry : stored) {
        const StoredTensor& tensor = entry.second;
        SavedArray array{tensor.name, tensor.shape, precision_of_stored(tensor, file)};
        array.values = co_await decode_numbers(bytes.substr(tensor.bytes.first, tensor.bytes.size), array.precision);
        arrays.push_back(std::move(array));
    }
    co_return arrays;
}

/// Eight bytes of length, of which the upper four are 0 in any file within the limit, and then JSON.
bool starts_like_safetensors(std::string_view bytes) {
    return bytes.size() > 8 && bytes.substr(4, 5) == std::string_view("\0\0\0\0{", 5);
}

[[noreturn]] void refuse_unknown_saved_file(std::string_view file, std::string_view bytes) {
    if (bytes.empty()) refuse_saved_file(file, "is empty.");
    if (bytes.starts_with('\x80')) refuse_saved_pickle(file);
    if (bytes.starts_with(npy_magic)) refuse_saved_file(file, "is one array with no name, as numpy.save writes.");
    refuse_saved_file(file, "is neither a .safetensors nor a .npz file.");
}

}  // namespace

Steps<SavedTensors> read_saved_tensors(ByteSource source) {
    require_saved_size(source.name, "has", source.size);
    constexpr Index chunk_bytes = 1 << 18;
    std::string bytes;
    bytes.reserve(source.size);
    for (Index first = 0; first < source.size; first += chunk_bytes) {
        const Range range{first, std::min(chunk_bytes, source.size - first)};
        bytes += co_await source.read_in_steps(range);
    }
    co_return co_await read_saved_tensors(source.name, bytes);
}

Steps<SavedTensors> read_saved_tensors(std::string name, std::string_view bytes) {
    SavedTensors saved{name};
    if (starts_like_safetensors(bytes)) {
        saved.arrays = co_await arrays_of_safetensors(name, bytes);
    } else if (bytes.starts_with("PK\x03\x04")) {
        saved.arrays = co_await arrays_of_npz(name, bytes);
    } else if (!bytes.starts_with("PK\x05\x06")) {  // An archive of nothing starts with its end.
        refuse_unknown_saved_file(name, bytes);
    }
    if (saved.arrays.empty()) refuse_saved_file(name, "holds no tensors.");
    std::set<std::string_view> seen;
    for (const SavedArray& array : saved.arrays) {
        if (!seen.insert(array.name).second) throw InputError(fmt::format("{} holds {} twice.", name, array.name));
    }
    co_return saved;
}

std::string saved_tensors_file(const std::vector<SavedArray>& arrays) {
    SafetensorsHeader header;
    std::string data;
    for (const SavedArray& array : arrays) {
        header.add(array.name, array.shape);
        data.append(reinterpret_cast<const char*>(array.values.data()), array.values.size() * sizeof(float));
    }
    return header.bytes() + data;
}

}  // namespace blockscope
