#include <cstring>

#include "app/session/compare/comparison.h"
#include "app/session/session.h"
#include "support/catch.h"

using namespace blockscope;

TEST_CASE("A change of interventions shares what comes before them, and changes no value", "[intervention]") {
    Session session(Scene(Changes{{"model", "looped"}, {"generate", "3"}}));
    const std::vector<Changes> steps{{{"mute", "pass2.layer1.ffn"}},
                                     {{"gains", "final_norm=-2"}},
                                     {{"generate", "5"}},
                                     {{"mute", ""}, {"edits", "pass2.layer1.attn.k[0,1,0]=4"}},
                                     {{"generate", "2"}, {"gains", ""}}};
    for (const Changes& changes : steps) {
        CAPTURE(changes.front().key, changes.front().value);
        REQUIRE(session.apply(changes));
        REQUIRE(session.run()->request.is_quick());
        const Run& run = *session.run();
        const Run& plain = *run.with_baseline->other;
        const NodeId first_pass = run.graph().calls[0].blocks[0].stream_out;
        CHECK(run.trace()[first_pass].data == plain.trace()[first_pass].data);

        const Setup& setup = run.request.setup;
        Inference full(setup.spec, setup.plan, run.trace().weights(), setup.interventions());
        full.feed(run.request.prompt).finish();
        for (Index call = 1; call < run.request.calls; ++call)
            full.feed(std::span(run.chosen).subspan(call - 1, 1)).finish();
        CHECK(run.trace().ops_run() < full.trace().ops_run());
        Index unequal = 0;
        for (NodeId id = 0; id < std::ssize(full.graph().nodes); ++id) {
            const std::span<const float> wanted = full.trace()[id].values();
            if (std::memcmp(wanted.data(), run.trace()[id].data, wanted.size_bytes()) != 0) ++unequal;
        }
        CHECK(unequal == 0);
    }
}
