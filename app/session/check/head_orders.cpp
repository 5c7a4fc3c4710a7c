#include "app/session/check/head_orders.h"

#include <algorithm>
#include <numeric>

#include "engine/base/text.h"

namespace blockscope {
namespace {

std::string head_order_text(const std::vector<Index>& order) {
    std::vector<std::string> numbers(order.size());
    std::ranges::transform(order, numbers.begin(), [](Index head) { return std::to_string(head + 1); });
    return joined(numbers, ",");
}

}  // namespace

std::vector<std::string> likely_head_orders(Index heads) {
    std::vector<std::string> orders;
    std::vector<Index> order(heads);
    const auto add = [&](const auto& head_at) {
        for (Index place = 0; place < heads; ++place) order[place] = head_at(place);
        orders.push_back(head_order_text(order));
    };
    std::iota(order.begin(), order.end(), 0);
    if (heads <= 5) {
        while (std::ranges::next_permutation(order).found) orders.push_back(head_order_text(order));
        return orders;
    }
    // As their names sort: 1, 10, 11, 2.
    std::ranges::sort(order, {}, [](Index head) { return std::to_string(head + 1); });
    orders.push_back(head_order_text(order));
    for (const Index shift : {Index{1}, heads / 2, heads - 1})
        add([&](Index place) { return (place + shift) % heads; });
    add([](Index place) { return place < 2 ? 1 - place : place; });
    add([&](Index place) { return std::min(place ^ 1, heads - 1); });
    for (Index groups = 2; groups < heads; ++groups) {
        if (heads % groups == 0) add([&](Index place) { return place % groups * (heads / groups) + place / groups; });
    }
    return orders;
}

std::string nearest_head_order(const Tensor& theirs, const Tensor& ours, Index heads) {
    const Index width = ours.shape.columns.size / heads;
    std::vector<Index> order;
    for (Index place = 0; place < heads; ++place) {
        std::vector<double> distances(heads);
        for (Index row = 0; row < ours.shape.rows.size; ++row) {
            const std::span<const float> own = ours.view().row(row);
            const std::span<const float> given = theirs.view().row(row).subspan(place * width, width);
            for (Index column = 0; column < heads * width; ++column) {
                const double off = own[column] - given[column % width];
                distances[column / width] += off * off;
            }
        }
        order.push_back(std::ranges::min_element(distances) - distances.begin());
    }
    return head_order_text(order);
}

}  // namespace blockscope
