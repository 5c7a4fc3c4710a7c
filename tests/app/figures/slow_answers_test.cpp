#include <future>

#include "app/session/analyses/long_working.h"
#include "app/session/analyses/stream_table.h"
#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/frames.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("The last answer stands in while the next is worked out, and stale questions are never started") {
    Scheduler scheduler;
    ResultCache cache;
    std::promise<void> release;
    const std::shared_future<void> released = release.get_future();
    std::vector<int> started;
    const auto square = [&](int of) {
        return cache.ask<int>(&scheduler, {"square", std::to_string(of)}, [&, of](const int* /*last*/) {
            started.push_back(of);
            if (of == 3) released.wait();
            if (of < 0) throw InputError("negative");
            return of * of;
        });
    };
    CHECK(square(2).value == nullptr);
    CHECK(*awaited(scheduler, [&] { return square(2); }) == 4);
    for (const int of : {3, 4}) {
        const Finding<int> found = square(of);
        CHECK_FALSE(found.current);
        CHECK(*found.value == 4);
    }
    release.set_value();
    CHECK(*awaited(scheduler, [&] { return square(5); }) == 25);
    CHECK(started == std::vector{2, 3, 5});
    CHECK(awaited(scheduler, [&] { return square(-1); }) == nullptr);
    CHECK(square(-1).problem == "negative");
}

TEST_CASE("A stale question is cancelled for the current one, and two current ones are both answered") {
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    ResultCache cache;
    const auto count_to = [&](Index end) {
        return cache.ask<Index>(&scheduler, {"count", std::to_string(end)}, [end]() -> Steps<Index> {
            for (Index i = 0; i < end; ++i) co_await Pause();
            co_return end;
        });
    };
    frames_until(scheduler, [&] { return count_to(std::numeric_limits<Index>::max()).waiting(); });
    CHECK(*awaited(scheduler, [&] { return count_to(3); }) == 3);
    frames_until(scheduler, [&] {
        const bool first = count_to(50'000).current;
        return count_to(60'000).current && first;
    });
}

TEST_CASE("A deep model's stream table, made in the background from the last one, agrees with its run") {
    Session session(Scene(Changes{{"model", "random"}, {"layers", "30"}}));
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    for (const Change& change : Changes{{"step", "pass1.layer20.ffn.up"}, {"logit", "7"}, {"token", "2"}}) {
        session.apply({change});
        View view = session.view();
        view.scheduler = &scheduler;
        const StreamQuestion asked = stream_question(view);
        CHECK(stream_table(view, asked).waiting());
        const auto table = awaited(scheduler, [&] { return stream_table(view, asked); });
        double logit = 0;
        double first_column = 0;
        for (const WriterRow& row : table->rows) {
            logit += row.push;
            first_column += row.vector.empty() ? 0 : row.vector[0];
        }
        const auto at = [&](NodeId node, Index column) { return view.value({node, {0, view.focus.token, column}}); };
        CHECK(view.graph()[asked.stream].name == "pass1.layer20.resid_mid");
        double mean = 0;
        for (Index id = 0; id < 45; ++id) mean += at(view.call().logits, id) / 45;
        CHECK(logit == Approx(at(view.call().logits, view.focus.logit) - mean).margin(1e-3));
        CHECK(first_column == Approx(at(asked.stream, 0)).margin(1e-3));
        // After the last block, the early answer is the model's own.
        REQUIRE(table->answers.size() == 30);
        CHECK(table->answers.back().token == view.run.answer_after(view.focus.token));
        CHECK(table->answers.back().chance ==
              Approx(at(view.call().probabilities, table->answers.back().token)).margin(1e-5));
    }
}

TEST_CASE("A softmax over a large vocabulary is shortened, and still counts and adds every term") {
    NamedModel wordy = *Library().open("six");
    wordy.name = "wordy";
    wordy.model.spec.vocabulary = 6000;
    Library library;
    library.add(wordy);
    const Session session(Scene(Changes{{"model", "wordy"}}), library);
    Scheduler& scheduler = session.scheduler();
    View view = session.view();
    view.scheduler = &scheduler;
    REQUIRE(view.focus.long_row);

    const Fonts fonts;
    CHECK_THAT(text_of(panel_drawing(fonts, "inspector", view, {1200, 500})), Catch::Contains("Adding up"));
    const auto working = awaited(scheduler, [&] { return long_working(view); });
    CHECK(count_terms(working->lines[0].expr) == 6000);
    CHECK(std::ssize(working->lines[0].expr.arguments) == written_terms(view.scene) + 2);
    CHECK(working->evaluate().back() == Approx(view.value(view.focus.trail.back())).epsilon(1e-4));

    const Drawing drawing = panel_drawing(fonts, "inspector", view, {1200, 500});
    // 32 terms fit.
    CHECK_THAT(text_of(drawing), Catch::Contains("5,968\u00a0more"));
}
