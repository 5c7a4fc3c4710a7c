#include "app/platform/scheduler.h"

#include "engine/base/error.h"
#include "support/catch.h"
#include "support/frames.h"

using namespace blockscope;

namespace {

using SharedCount = std::shared_ptr<std::atomic<Index>>;

Future<> count_for_ever(Scheduler& scheduler, const SharedCount& count) {
    return scheduler.start([count]() -> Steps<> {
        for (;; ++*count) co_await Pause(1, 4);
    });
}

}  // namespace

TEST_CASE("Work gives its result or its failure, and endless work holds up no other", "[scheduler]") {
    const Threads threads = GENERATE(Threads::On, Threads::Off);
    Scheduler scheduler(threads);
    const auto count = std::make_shared<std::atomic<Index>>();
    const Future<> endless = count_for_ever(scheduler, count);
    Future<std::thread::id> place = scheduler.start([] { return std::this_thread::get_id(); });
    Future<> failing = scheduler.start([] { throw InputError("failed"); });
    frames_until(scheduler, [&] { return place.ready() && failing.ready() && *count > 0; });
    CHECK((place.take() == std::this_thread::get_id()) == (threads == Threads::Off));
    CHECK_FALSE(place);
    CHECK_THROWS_AS(failing.take(), InputError);
    CHECK(endless.progress() == 0.25);
}

TEST_CASE("Work can be held, and dropping its future ends it", "[scheduler]") {
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    const auto count = std::make_shared<std::atomic<Index>>();
    Future<> counting = count_for_ever(scheduler, count);
    frames_until(scheduler, [&] { return *count > 0; });
    counting.hold(true);
    const Index held_at = *count;
    int frames = 0;
    frames_until(scheduler, [&] { return ++frames == 20; });
    CHECK(*count <= held_at + 1);
    CHECK_FALSE(scheduler.needs_time());
    counting.hold(false);
    frames_until(scheduler, [&] { return *count > held_at + 1; });

    counting.hold(GENERATE(false, true));
    counting = {};
    frames_until(scheduler, [&] { return count.use_count() == 1; });
}

TEST_CASE("Work that is asked for lasts only as long as every frame asks", "[scheduler]") {
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    const auto count = std::make_shared<std::atomic<Index>>();
    Future<> counting = count_for_ever(scheduler, count);
    for (const bool asks : {true, true, false}) {
        CHECK(counting);
        scheduler.begin_frame();
        if (asks) counting.ask_again();
        CHECK(scheduler.end_frame().asked_for);
    }
    CHECK_FALSE(scheduler.end_frame().asked_for);
    CHECK_FALSE(counting);
    frames_until(scheduler, [&] { return count.use_count() == 1; });
}

TEST_CASE("Queued work is done in order and to the end, though nobody waits for it", "[scheduler]") {
    std::vector<int> done;
    {
        Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
        for (int i = 0; i < 20; ++i) {
            Future<> dropped = scheduler.queue([&done, i]() -> Steps<> {
                for (int pause = i; pause < 20; ++pause) co_await Pause();
                done.push_back(i);
            });
            if (i == 7) dropped.take();
            scheduler.work_for(0);
        }
        CHECK(scheduler.end_frame().queued);
    }
    CHECK(done.size() == 20);
    CHECK(std::ranges::is_sorted(done));
}

TEST_CASE("Idle work asks for no time, and a host can keep the queue to itself", "[scheduler]") {
    Scheduler scheduler(Threads::Off);
    scheduler.leave_queue_to_host();
    bool has_come = false;
    const Future<> waiting = scheduler.start([&]() -> Steps<> {
        while (!has_come) co_await Idle();
    });
    const Future<int> queued = scheduler.queue([] { return 1; });
    scheduler.work_for(1000);
    CHECK_FALSE(scheduler.needs_time());
    CHECK(scheduler.queue_waits());
    has_come = true;
    scheduler.work_for(1000);
    CHECK(waiting.ready());
    CHECK_FALSE(queued.ready());
    scheduler.finish_queue();
    CHECK(queued.ready());
    CHECK_FALSE(scheduler.queue_waits());
}
