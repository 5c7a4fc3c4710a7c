#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "app/course/expressions/expression.h"
#include "engine/base/limits.h"

namespace blockscope {
namespace {

std::vector<double> flattened(LessonValues arguments) {
    std::vector<double> all;
    for (const LessonValue& argument : arguments) all.insert(all.end(), argument.list().begin(), argument.list().end());
    constexpr std::size_t longest = 1'000'000;
    if (all.empty() || all.size() > longest) throw InputError("A list holds from one number to a million.");
    return all;
}

/// A number for a number, and a list for a list.
template <class Map>
LessonValue each_number(LessonValue value, const Map& map) {
    value.list();
    for (double& number : value.numbers) number = map(number);
    return value;
}

/// Two lists place by place, or a list and a number.
template <class Combine>
LessonValue place_by_place(LessonValues pair, const Combine& combine) {
    const std::vector<double>& other = pair[1].list();
    if (pair[1].kind != LessonValue::Kind::Number && other.size() != pair[0].list().size())
        throw InputError(fmt::format("The lists have {} and {} numbers, and must be equally long.",
                                     pair[0].list().size(), other.size()));
    std::size_t at = 0;
    return each_number(pair[0], [&](double number) { return combine(number, other[at++ % other.size()]); });
}

double total_of(const std::vector<double>& numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

double mean_of_list(const LessonScope& scope, const std::vector<double>& numbers) {
    return scope.steps().quotient(total_of(numbers) / static_cast<double>(numbers.size()));
}

/// On paper, a mean is also worked as a sum of equal shares.
LessonValue mean_of_shares(const LessonScope& scope, LessonValues a) {
    const std::vector<double> all = flattened(a);
    if (!scope.steps().products) return LessonValue::of(mean_of_list(scope, all));
    const auto share = [&](double x) { return scope.steps().product(x / static_cast<double>(all.size())); };
    return LessonValue::of(total_of(each_number(LessonValue::of(all), share).numbers));
}

LessonValue products_of(const LessonScope& scope, LessonValues pair) {
    return place_by_place(pair, [&](double x, double y) { return scope.steps().product(x * y); });
}

Index bounded(const LessonValue& value, Index min, Index max, std::string_view what) {
    if (value.integer() < min || value.integer() > max)
        throw InputError(fmt::format("{} is {}, but must be from {} to {}.", what, value.integer(), min, max));
    return value.integer();
}

LessonValue softmax_of_list(const LessonScope& scope, LessonValues a) {
    const std::vector<double> scores = flattened(a);
    // On paper, nobody takes the largest score off first.
    const double top = scope.steps().functions ? 0 : *std::max_element(scores.begin(), scores.end());
    const LessonValue raised = each_number(LessonValue::of(scores),
                                           [&](double score) { return scope.steps().function(std::exp(score - top)); });
    const double total = total_of(raised.numbers);
    return each_number(raised, [&](double share) { return share / total; });
}

LessonValue even_ranges(const LessonScope& /*scope*/, LessonValues a) {
    const double size = a[1].number();
    const double first = a.size() > 2 ? a[2].number() : 0;
    const double stride = a.size() > 3 ? a[3].number() : size;
    std::vector<double> ends;
    for (Index i = 0; i < bounded(a[0], 1, 4096, "The number of ranges"); ++i) {
        const double start = first + stride * static_cast<double>(i);
        ends.insert(ends.end(), {start, start + size - 1});
    }
    return LessonValue::of(ends);
}

LessonValue draw_between(const LessonScope& scope, LessonValues a) {
    const double step = a.size() > 2 ? a[2].number() : 1;
    const double steps = std::floor((a[1].number() - a[0].number()) / step + 1e-9);
    if (step <= 0 || !(steps >= 0 && steps < 1e15))
        throw InputError("between(low, high, step) needs low ≤ high and a step above 0.");
    return LessonValue::of(
        rounded_to(a[0].number() + step * static_cast<double>(scope.random().below(std::llround(steps) + 1)), 6));
}

LessonValue draw_ids(const LessonScope& scope, LessonValues a) {
    const Index last_id = scope.runner().setup(scope.scene()).spec.vocabulary - 1;
    const Index first = a.size() > 1 ? bounded(a[1], 0, last_id, "The first id") : 0;
    const Index last = a.size() > 2 ? bounded(a[2], first, last_id, "The last id") : last_id;
    std::vector<double> ids(bounded(a[0], 1, limits::tokens, "The number of ids"));
    for (double& id : ids) id = static_cast<double>(first + scope.random().below(last - first + 1));
    return LessonValue::of(ids);
}

}  // namespace

std::vector<LessonFunction> number_functions() {
    using S = const LessonScope&;
    using A = LessonValues;
    return {
        {"pick(value, …)", [](S scope, A a) { return a[scope.random().below(std::ssize(a))]; }},
        {"between(low, high, [step])", draw_between},
        {"random_ids(count, [first], [last])", draw_ids},
        {"choose(n, value, …)", [](S, A a) { return a[bounded(a[0], 1, std::ssize(a) - 1, "The place to choose")]; }},
        {"not(condition)", [](S, A a) { return LessonValue::of(a[0].number() == 0); }},
        {"near(a, b, [tolerance])",
         [](S, A a) {
             const double allowed = a.size() > 2 ? a[2].number() : 1e-4;
             return LessonValue::of(total_of(place_by_place(a, [&](double x, double y) {
                                                 return x == y || std::abs(x - y) <= allowed ? 0.0 : 1.0;
                                             }).numbers) == 0);
         }},
        {"abs(x)", [](S, A a) { return each_number(a[0], [](double x) { return std::abs(x); }); }},
        {"sqrt(x)",
         [](S s, A a) { return each_number(a[0], [&](double x) { return s.steps().function(std::sqrt(x)); }); }},
        {"exp(x)",
         [](S s, A a) { return each_number(a[0], [&](double x) { return s.steps().function(std::exp(x)); }); }},
        {"ln(x)", [](S, A a) { return each_number(a[0], [](double x) { return std::log(x); }); }},
        {"floor(x)", [](S, A a) { return each_number(a[0], [](double x) { return std::floor(x); }); }},
        {"ceil(x)", [](S, A a) { return each_number(a[0], [](double x) { return std::ceil(x); }); }},
        {"relu(x)", [](S, A a) { return each_number(a[0], [](double x) { return std::max(x, 0.0); }); }},
        {"round(x, [decimals])",
         [](S, A a) {
             const auto decimals = static_cast<int>(a.size() > 1 ? bounded(a[1], 0, 9, "decimals") : 0);
             return each_number(a[0], [&](double x) { return rounded_to(x, decimals); });
         }},
        {"mod(a, b)",
         [](S, A a) { return place_by_place(a, [](double x, double y) { return x - y * std::floor(x / y); }); }},
        {"list(x, …)", [](S, A a) { return LessonValue::of(flattened(a)); }},
        {"size(list)", [](S, A a) { return LessonValue::of(Index{std::ssize(a[0].list())}); }},
        {"at(list, place)",
         [](S, A a) {
             return LessonValue::of(a[0].list()[bounded(a[1], 0, std::ssize(a[0].list()) - 1, "The place")]);
         }},
        {"slice(list, first, count)",
         [](S, A a) {
             const std::vector<double>& all = a[0].list();
             const auto first = all.begin() + bounded(a[1], 0, std::ssize(all) - 1, "The first place");
             return LessonValue::of(std::vector(first, first + bounded(a[2], 1, all.end() - first, "The count")));
         }},
        {"sum(x, …)", [](S, A a) { return LessonValue::of(total_of(flattened(a))); }},
        {"mean(x, …)", mean_of_shares},
        {"min(x, …)", [](S, A a) { return LessonValue::of(std::ranges::min(flattened(a))); }},
        {"max(x, …)", [](S, A a) { return LessonValue::of(std::ranges::max(flattened(a))); }},
        {"argmax(x, …)",
         [](S, A a) {
             const std::vector<double> all = flattened(a);
             return LessonValue::of(Index{std::max_element(all.begin(), all.end()) - all.begin()});
         }},
        {"rms(x, …)",
         [](S s, A a) {
             const LessonValue squares =
                 each_number(LessonValue::of(flattened(a)), [&](double x) { return s.steps().product(x * x); });
             return LessonValue::of(s.steps().function(std::sqrt(mean_of_list(s, squares.numbers))));
         }},
        {"softmax(x, …)", softmax_of_list},
        {"add(list, other)", [](S, A a) { return place_by_place(a, std::plus<>{}); }},
        {"scale(list, other)", products_of},
        {"dot(list, other)", [](S s, A a) { return LessonValue::of(total_of(products_of(s, a).numbers)); }},
        {"ranges(count, size, [first], [stride])", even_ranges},
    };
}

}  // namespace blockscope
