#include "engine/formats/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "engine/base/large_pages.h"
#include "engine/formats/half_reader.h"
#include "engine/model/fused_order.h"

namespace blockscope {
namespace {

/// The tensor, once it is known to be there and to have the shape that the config implies.
const StoredTensor& expected_tensor(const Checkpoint& checkpoint, std::string_view place, std::string_view name,
                                    const std::vector<Index>& shape) {
    const auto found = checkpoint.find(name);
    if (found == checkpoint.end()) {
        throw InputError(fmt::format("{} has no tensor {}, which its config.json calls for.", place, name));
    }
    const StoredTensor& stored = found->second;
    if (stored.shape != shape) {
        throw InputError(fmt::format("{}: {} has shape {}, but config.json implies {}.", stored.file->name, stored.name,
                                     stored_shape_text(stored.shape), stored_shape_text(shape)));
    }
    return stored;
}

[[noreturn]] void refuse_unused(const StoredTensor& stored) {
    throw InputError(fmt::format("{} holds {}, but the model that config.json describes has no place for it.",
                                 stored.file->name, stored.name));
}

template <class ReadSlot>
Steps<Weights> read_slots(const Spec& spec, ReadSlot read_slot) {
    Weights weights;
    const Index total = count_parameters(spec);
    Index done = 0;
    for (const WeightSlot& slot : weight_slots(spec)) {
        co_await Pause(done, total);
        Steps<Tensor> reading = read_slot(slot);
        Tensor tensor = co_await reading;
        weights.emplace(slot.name, std::make_shared<Tensor>(std::move(tensor)));
        done += slot.shape.size();
    }
    co_return weights;
}

void swap_band(std::span<const float> matrix, Index rows, Index columns, Range band, std::span<float> swapped) {
    for (Index column = 0; column < columns; ++column) {
        for (Index row = band.first; row < band.end(); ++row)
            swapped[column * rows + row] = matrix[row * columns + column];
    }
}

Steps<std::vector<float>> swap_axes(const std::vector<float>& matrix, Index rows, Index columns) {
    // A band of rows at a time, so that both the reads and the writes stay in the cache.
    constexpr Index band = 16;
    std::vector<float> swapped = reserved_floats(rows * columns);
    constexpr std::size_t cleared_at_once = 1 << 20;
    while (swapped.size() < matrix.size()) {
        swapped.resize(std::min(matrix.size(), swapped.size() + cleared_at_once));
        co_await Pause();
    }
    for (Index first = 0; first < rows; first += band) {
        swap_band(matrix, rows, columns, {first, std::min(band, rows - first)}, swapped);
        co_await Pause();
    }
    co_return swapped;
}

/// A part at a time, since the two may be the model's largest tensors.
Steps<bool> hold_same_numbers(const StoredTensor& a, const StoredTensor& b) {
    constexpr Index at_once = 1 << 18;
    bool same = a.count() == b.count();
    for (Index first = 0; same && first < a.count(); first += at_once) {
        const Range part{first, std::min(Index{at_once}, a.count() - first)};
        const std::vector<float> ours = co_await a.read(part);
        const std::vector<float> theirs = co_await b.read(part);
        same = ours == theirs;
    }
    co_return same;
}

/// Gains and biases are few, and become floats.
bool stays_half(const WeightSlot& slot, const StoredTensor& stored) {
    return stored.half_type() && stored.shape.size() == 2 &&
           (slot.kind == WeightKind::Matrix || slot.kind == WeightKind::Embedding);
}

/// `columns` are those of the stored matrix, as we see it, that make up the weight. An embedding has them all.
Steps<Tensor> read_half_weight(const WeightSlot& slot, const StoredTensor& stored, bool transposed,
                               std::vector<Range> columns, BlockAllocator& memory) {
    const bool is_table = slot.kind == WeightKind::Embedding;
    if (is_table) columns.assign(1, {0, slot.shape.rows.size});
    const HalfSource source{stored, stored.half_type().value_or(HalfType{}), is_table || transposed,
                            std::move(columns)};
    HalfMatrix matrix{source.type, (is_table ? slot.shape.columns : slot.shape.rows).size, is_table};
    matrix.panels = co_await read_panels(source, memory);
    co_return Tensor(slot.shape, std::move(matrix));
}

Steps<Tensor> float_weight(Shape shape, Steps<std::vector<float>> reading) {
    std::vector<float> values = co_await reading;
    co_return Tensor(shape, std::move(values));
}

class Importer {
public:
    Importer(const Checkpoint& checkpoint, std::string_view place, const TensorNames& names)
        : place_(place), names_(names) {
        for (const auto& [name, tensor] : checkpoint) {
            checkpoint_.emplace(name.starts_with(names.base) ? name.substr(names.base.size()) : name, tensor);
        }
        // GPT-NeoX's checkpoints have a name of their own for the head.
        rename("embed_out.weight", head_name);
    }

    /// Tied weights are saved under either name or both. As in transformers, two that differ are both used.
    Steps<bool> keeps_tie() {
        const std::string embedding = fmt::format("{}.weight", names_.modules.at("embed.tokens"));
        rename(head_name, embedding);
        const auto head = checkpoint_.find(head_name);
        if (head == checkpoint_.end()) co_return true;
        co_return co_await hold_same_numbers(head->second, checkpoint_.at(embedding));
    }

    Steps<Tensor> read(const WeightSlot& slot, WeightPlace place) {
        used_.insert(place.tensors.begin(), place.tensors.end());
        const StoredTensor& first = expected_tensor(checkpoint_, place_, place.tensors.front(), place.shape);
        if (place.tensors.size() == 1 && place.offset == 0 && stays_half(slot, first))
            return read_half_weight(slot, first, place.transposed, std::move(place.columns), memory_);
        return float_weight(slot.shape, read_floats(std::move(place)));
    }

    /// A weight left over inside a layer means that the config describes another model. Masks and rotary tables are
    /// not weights, and extra heads outside the layers do not change the logits.
    void refuse_leftovers() const {
        constexpr std::array<std::string_view, 7> buffers{".attn.bias",   ".attention.bias", ".masked_bias",
                                                          ".causal_mask", ".inv_freq",       ".embed_positions",
                                                          "_cached"};
        for (const auto& entry : checkpoint_) {
            const std::string& name = entry.first;
            if (!name.starts_with(names_.layers) || used_.contains(name)) continue;
            if (std::ranges::none_of(buffers, [&](auto end) { return name.ends_with(end); }))
                refuse_unused(entry.second);
        }
    }

private:
    static constexpr const char* head_name = "lm_head.weight";

    Steps<std::vector<float>> read_floats(WeightPlace place) const {
        const Index width = place.transposed ? place.shape.front() : place.shape.back();
        std::vector<float> stored;
        for (const std::string& name : place.tensors) {
            std::vector<float> values = co_await expected_tensor(checkpoint_, place_, name, place.shape).read();
            if (place.transposed) values = co_await swap_axes(values, width, place.shape.back());
            values.insert(values.begin(), stored.begin(), stored.end());
            stored = std::move(values);
        }
        for (float& value : place.offset != 0 ? std::span(stored) : std::span<float>()) value += place.offset;
        if (place.columns.front().size == width) co_return stored;
        std::vector<float> cut;
        for (auto row = stored.begin(); row != stored.end(); row += width) {
            for (const Range& run : place.columns) cut.insert(cut.end(), row + run.first, row + run.end());
        }
        co_return cut;
    }

    /// Unless `to` is taken.
    void rename(const std::string& from, const std::string& to) {
        if (!checkpoint_.contains(from) || checkpoint_.contains(to)) return;
        checkpoint_.emplace(to, checkpoint_.at(from));
        checkpoint_.erase(from);
    }

    Checkpoint checkpoint_;
    std::string_view place_;
    const TensorNames& names_;
    std::set<std::string> used_;
    BlockAllocator memory_;
};

}  // namespace

Steps<Weights> import_weights(const Checkpoint& checkpoint, std::string_view place, std::string_view family,
                              const TensorNames& names, Spec& spec) {
    Importer importer(checkpoint, place, names);
    if (spec.tied_head) spec.tied_head = co_await importer.keeps_tie();
    const std::optional<FusedOrder> order = fused_order(family, spec);
    Steps<Weights> reading = read_slots(
        spec, [&](const WeightSlot& slot) { return importer.read(slot, place_of_weight(slot, spec, names, order)); });
    Weights weights = co_await reading;
    importer.refuse_leftovers();
    co_return weights;
}

Steps<Weights> read_own_weights(const Checkpoint& checkpoint, std::string_view place, const Spec& spec) {
    BlockAllocator memory;
    Steps<Weights> reading = read_slots(spec, [&](const WeightSlot& slot) {
        const Index columns = slot.shape.columns.size;
        const StoredTensor& stored = expected_tensor(checkpoint, place, slot.name, {slot.shape.rows.size, columns});
        return stays_half(slot, stored) ? read_half_weight(slot, stored, false, {{0, columns}}, memory)
                                        : float_weight(slot.shape, stored.read());
    });
    Weights weights = co_await reading;
    for (const auto& [name, stored] : checkpoint) {
        if (!weights.contains(name)) refuse_unused(stored);
    }
    co_return weights;
}

}  // namespace blockscope
