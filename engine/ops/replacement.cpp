#include "engine/ops/replacement.h"

#include <algorithm>
#include <bit>

namespace blockscope {
namespace {

/// `first` is the cell that `numbers` start at.
void replace_in_row(std::span<float> numbers, const Cell& first, const Replacement& replacement) {
    if (const auto* multiple = std::get_if<Multiple>(&replacement)) {
        for (float& number : numbers) number *= multiple->factor;
    } else if (const auto* patch = std::get_if<Patch>(&replacement)) {
        const Cell& corner = patch->corner;
        const Cell from{first.plane - corner.plane, first.row - corner.row, first.column - corner.column};
        std::copy_n(patch->numbers->view().address(from), numbers.size(), numbers.begin());
    } else {
        const auto* constant = std::get_if<Constant>(&replacement);
        std::ranges::fill(numbers, constant != nullptr ? constant->value : 0.0F);
    }
}

}  // namespace

bool same_replacement(const Replacement& a, const Replacement& b) {
    // 0 and −0 are equal, but not the same.
    const auto bits = [](float number) { return std::bit_cast<std::uint32_t>(number); };
    if (a.index() != b.index()) return false;
    if (const auto* constant = std::get_if<Constant>(&a))
        return bits(constant->value) == bits(std::get<Constant>(b).value);
    if (const auto* multiple = std::get_if<Multiple>(&a))
        return bits(multiple->factor) == bits(std::get<Multiple>(b).factor);
    if (const auto* patch = std::get_if<Patch>(&a))
        return patch->numbers == std::get<Patch>(b).numbers && patch->corner == std::get<Patch>(b).corner;
    return true;
}

void replace_slice(const MutableView& tensor, const Slice& slice, const Replacement& replacement) {
    const Slice cells = slice.within(tensor.shape);
    if (cells.empty()) return;
    for (Index example = 0; example < tensor.shape.batch; ++example) {
        const MutableView one{tensor.shape, tensor.plane(example, 0)};
        for (Index plane = cells.planes.first; plane < cells.planes.end(); ++plane) {
            for (Index row = cells.rows.first; row < cells.rows.end(); ++row) {
                const Cell first{plane, row, cells.columns.first};
                replace_in_row({&one.at(first), static_cast<std::size_t>(cells.columns.size)}, first, replacement);
            }
        }
    }
}

}  // namespace blockscope
