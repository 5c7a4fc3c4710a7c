#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/base/byte_source.h"
#include "engine/base/steps.h"
#include "engine/model/weights.h"

namespace blockscope {

/// A tensor in a safetensors file. Its numbers stay there until asked for.
struct StoredTensor {
    std::string name;
    std::string type;
    std::vector<Index> shape;
    std::shared_ptr<const ByteSource> file;
    Range bytes;

    /// Row-major. Takes F32, F16, BF16 and F64, and refuses NaN and infinity.
    Steps<std::vector<float>> read() const;
    /// The same for those of its numbers that are in `part`.
    Steps<std::vector<float>> read(Range part) const;

    Index count() const;
    /// Nothing unless it is F16 or BF16.
    std::optional<HalfType> half_type() const;
    /// Throws the InputError for a NaN or an infinity.
    [[noreturn]] void refuse_number(Index element, float value) const;
    /// Throws an InputError if what has been read may be of two versions of the file.
    void refuse_if_changed() const;
};

using Checkpoint = std::map<std::string, StoredTensor, std::less<>>;

/// Reads the header, and checks that its tensors fill the rest of the file exactly, as the format demands.
Checkpoint open_safetensors(ByteSource source);

/// Whether most of its numbers are F16 or BF16.
bool is_half_precision(const Checkpoint& checkpoint);

/// Throws if the file starts like something that is mistaken for safetensors: a Git LFS pointer, a pickle, GGUF.
void refuse_other_formats(const ByteSource& source);

/// A whole file, each weight as a matrix in the precision that it is held in.
std::string to_safetensors(const Weights& weights);

/// "[768, 2304]".
std::string stored_shape_text(const std::vector<Index>& shape);

}  // namespace blockscope
