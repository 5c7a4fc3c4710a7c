#include "engine/base/steps.h"

#include "engine/graph/inference.h"
#include "support/catch.h"
#include "support/pauses.h"

using namespace blockscope;

namespace {

Steps<Index> one_after_a_pause(std::shared_ptr<int> held, bool fails = false) {
    co_await Pause();
    if (fails) throw InputError("failed");
    co_return held ? 1 : 0;
}

Steps<Index> count_in_steps(Index count, std::shared_ptr<int> held) {
    Index sum = 0;
    for (Index i = 0; i < count; ++i) {
        co_await Pause(i, count);
        const Index one = co_await one_after_a_pause(held);
        sum += one;
    }
    co_return sum;
}

Steps<std::string> message_of_failure() {
    try {
        co_await one_after_a_pause(nullptr, true);
    } catch (const InputError& error) {
        co_return error.what();
    }
    co_return "";
}

}  // namespace

TEST_CASE("Steps stop inside what they wait for, and report their progress") {
    Steps<Index> steps = count_in_steps(2, std::make_shared<int>());
    CHECK(pauses_of(steps) == std::vector<double>{0, 0, 0.5, 0.5});
    CHECK(steps.finish() == 2);
    CHECK(message_of_failure().finish() == "failed");
    CHECK_THROWS_AS(one_after_a_pause(nullptr, true).finish(), InputError);
}

TEST_CASE("Any number of calls fits the stack, and cancelled steps free all that they hold") {
    const auto held = std::make_shared<int>();
    CHECK(count_in_steps(300'000, held).finish() == 300'000);
    {
        Steps<Index> steps = count_in_steps(2, held);
        for (int turn = 0; turn < 2; ++turn) CHECK_FALSE(steps.advance({[](double) { return true; }}));
        CHECK(held.use_count() == 3);
    }
    CHECK(held.use_count() == 1);
}

TEST_CASE("A run can stop after every op and every piece of a large product, and gives the same numbers") {
    const Spec spec{.vocabulary = 8, .width = 128, .head_width = 32, .ffn_width = 2048};
    const Weights weights = fit_weights(spec, {}, 1).finish().weights;
    const std::vector<Index> ids{1, 5, 2};
    Inference whole(spec, {}, weights);
    Inference stopped(spec, {}, weights);
    for (const std::size_t tokens : {3, 1}) {
        whole.feed(std::span(ids).first(tokens)).finish();
        const Index before = stopped.trace().ops_run();
        Steps<> steps = stopped.feed(std::span(ids).first(tokens));
        const Index pauses = std::ssize(pauses_of(steps));
        CHECK(pauses > stopped.trace().ops_run() - before + 10);
        CHECK(std::ranges::equal(stopped.logits(), whole.logits()));
    }
}
