#include "engine/formats/half_reader.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <exception>

#include "engine/kernels/kernels.h"

namespace blockscope {
namespace {

/// Whole stored rows, few enough to stay in the cache between being read, checked and put in their panels.
struct StoredBand {
    Range rows;
    /// If the rows are outputs: the weight's number for the first.
    Index first_output = 0;
};

class PanelReader {
public:
    PanelReader(const HalfSource& source, BlockAllocator& memory)
        : source_(source),
          row_size_(source.tensor.shape.at(1)),
          inputs_(source.tensor.shape.at(source.outputs_first ? 1 : 0)) {
        Index outputs = 0;
        for (const Range& run : source.outputs) {
            if (source.outputs_first) add_bands(run, outputs);
            outputs += run.size;
        }
        if (!source.outputs_first) add_bands({0, inputs_}, 0);
        const Index count = halves_in_panels(inputs_, outputs);
        panels = std::static_pointer_cast<Half>(memory.take(count * Index{sizeof(Half)}));
        if (outputs % panel_width != 0)
            std::fill(panels.get() + count - inputs_ * panel_width, panels.get() + count, 0);
    }

    Range bytes_of(const StoredBand& band) const {
        const Index row_bytes = row_size_ * Index{sizeof(Half)};
        return {source_.tensor.bytes.first + band.rows.first * row_bytes, band.rows.size * row_bytes};
    }

    void put(const StoredBand& band, const std::string& bytes) const {
        check_finite(band, bytes);
        if (source_.outputs_first)
            return kernels::fastest().pack_outputs(inputs_, {band.first_output, band.rows.size}, bytes.data(),
                                                   panels.get());
        for (Index row = 0; row < band.rows.size; ++row) {
            Index output = 0;
            for (const Range& run : source_.outputs) {
                for (Index column = run.first; column < run.end(); ++column, ++output) {
                    panels.get()[place_in_panels(inputs_, band.rows.first + row, output)] =
                        half_at(bytes, row * row_size_ + column);
                }
            }
        }
    }

    /// Throws what the earliest band threw, so that the message does not depend on the threads.
    void read_together(std::span<const StoredBand> some, Workers& workers) const {
        std::vector<std::exception_ptr> failures(some.size());
        workers.share(std::ssize(some), [&](Index i) {
            try {
                put(some[i], source_.tensor.file->read(bytes_of(some[i])));
            } catch (...) {
                failures[i] = std::current_exception();
            }
        });
        for (const std::exception_ptr& failure : failures) {
            if (failure) std::rethrow_exception(failure);
        }
    }

    std::vector<StoredBand> bands;
    std::shared_ptr<Half> panels;

private:
    static Half half_at(const std::string& bytes, Index element) {
        Half half = 0;
        std::memcpy(&half, &bytes[element * sizeof half], sizeof half);
        return half;
    }

    void add_bands(Range rows, Index first_output) {
        constexpr Index halves_at_once = 1 << 15;
        const Index step = std::max<Index>(1, halves_at_once / row_size_ / panel_width) * panel_width;
        for (Index done = 0; done < rows.size; done += step)
            bands.push_back({{rows.first + done, std::min(step, rows.size - done)}, first_output + done});
    }

    void check_finite(const StoredBand& band, const std::string& bytes) const {
        const Index count = band.rows.size * row_size_;
        if (kernels::fastest().are_finite(count, exponent_bits(source_.type), bytes.data())) return;
        for (Index i = 0; i < count; ++i) {
            const float value = widen(source_.type, half_at(bytes, i));
            if (!std::isfinite(value)) source_.tensor.refuse_number(band.rows.first * row_size_ + i, value);
        }
    }

    const HalfSource& source_;
    Index row_size_;
    Index inputs_;
};

}  // namespace

Steps<std::shared_ptr<const Half>> read_panels(const HalfSource& source, BlockAllocator& memory) {
    constexpr std::size_t bands_between_pauses = 256;
    const PanelReader reader(source, memory);
    for (std::span<const StoredBand> left = reader.bands; !left.empty();) {
        Workers* const workers = co_await LentWorkers();
        const std::size_t count = workers != nullptr ? std::min(left.size(), bands_between_pauses) : 1;
        if (workers != nullptr) {
            reader.read_together(left.first(count), *workers);
            co_await Pause();
        } else {
            const Range range = reader.bytes_of(left.front());
            const std::string bytes = co_await source.tensor.file->read_in_steps(range);
            reader.put(left.front(), bytes);
        }
        left = left.subspan(count);
    }
    source.tensor.refuse_if_changed();
    co_return reader.panels;
}

}  // namespace blockscope
