#include "engine/cost/schedule.h"

#include "support/catch.h"
#include "support/random_models.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("A schedule matches a hand calculation", "[hardware]") {
    // 4 tokens, width 32, FFN 128, on each of 2 devices, at 1,024 FLOP a second:
    //   QKV 2·4·32·48 → 12 s, scores and mixing 2·4·4·16 → 0.5 s each, output 4 s, FFN up and down 16 s each: 49 s.
    // An all-reduce of 256 bytes: a launch of 1 s, 2 hops of 3 s, and 256 bytes at 32 a second: 15 s.
    const ScheduleComparison both =
        compare_schedules({.positions = Positions::Learned}, {0, 4}, Hardware{2, 1024, 32, 3, 1, 2});

    // norm, QKV, 2 cache writes, scores, softmax, mix, output, add; norm, up, activation, down, add
    CHECK(both.serial.busy_seconds(Lane::Compute) == 49 + 14);
    CHECK(both.serial.seconds == 63 + 2 * 15);
    const std::vector<Interval> waits = both.serial.idle(Lane::Compute);
    REQUIRE(waits.size() == 2);
    CHECK(std::pair{waits[0].start, waits[0].end} == std::pair{17.0 + 8, 40.0});
    // Only V's cache write could run beside another op.
    CHECK(both.serial.critical_seconds == 92);

    // One norm and one input matmul fewer; the local sum takes the place of one add.
    CHECK(both.parallel.seconds == 49 + 12 + 15);
    CHECK(both.parallel.idle_seconds(Lane::Compute) == 15);
    std::vector<std::string> critical;
    for (const ScheduledOp& op : both.parallel.ops) {
        if (op.critical) critical.push_back(op.name);
    }
    CHECK(critical ==
          std::vector<std::string>{"attn.norm", "fused", "ffn.act", "ffn.down", "sum", "all_reduce", "resid_post"});
    CHECK(both.parallel.critical_seconds == 1 + 29 + 1 + 17 + 1 + 15 + 1);
}

TEST_CASE("No op starts before its inputs or while its lane is busy", "[hardware]") {
    for (Index seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        Random random(seed, "schedule");
        const Spec spec = random_spec(random);
        const Plan plan = random_plan(random, spec);
        const Hardware hardware{plan.devices, 1e3, 1 + 100 * random.uniform(), random.uniform(), random.uniform()};
        const Schedule schedule = simulate_block(spec, plan.projection, {random.below(3), 3}, hardware);
        for (const ScheduledOp& op : schedule.ops) {
            for (const Index earlier : op.after) REQUIRE(schedule.ops[earlier].time.end <= op.time.start);
        }
        for (const Lane lane : {Lane::Compute, Lane::Link}) {
            double total = schedule.busy_seconds(lane);
            for (const Interval& gap : schedule.idle(lane)) total += gap.seconds();
            REQUIRE(total == Approx(schedule.seconds));
        }
        REQUIRE(schedule.critical_seconds <= schedule.seconds + 1e-9);
    }
}

TEST_CASE("Impossible hardware is refused", "[hardware]") {
    CHECK_THROWS_WITH(compare_schedules({}, {0, 1}, {.bytes_per_second = 0}), Catch::Contains("bandwidth"));
    CHECK_THROWS_WITH(compare_schedules({}, {0, 1}, {.latency_seconds = NAN}), Catch::Contains("latency"));
    CHECK_THROWS_WITH(compare_schedules({}, {0, 1}, {.devices = 8}), Catch::Contains("whole heads"));
    CHECK_THROWS_WITH(compare_schedules({}, {0, 0}, {}), Catch::Contains("one token"));
}
