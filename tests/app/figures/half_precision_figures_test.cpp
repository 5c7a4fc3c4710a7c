#include "app/draw/heatmap/heatmap.h"
#include "app/model_files/model_folder.h"
#include "app/session/runs/tensor_files.h"
#include "app/session/runs/tensor_rows.h"
#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/half_checkpoints.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;

TEST_CASE("Weights in half precision can be drawn, compared and exported") {
    // From a width of 256 on, colour scales come from a sample.
    const Spec spec{.layers = 1,
                    .vocabulary = 40,
                    .width = GENERATE(8, 256),
                    .heads = 2,
                    .kv_heads = 2,
                    .head_width = 4,
                    .ffn_width = 36,
                    .tied_head = GENERATE(false, true)};
    const HalfCheckpoint file(spec, HalfType::BF16);
    const ScratchFolder folder;
    save_model({spec, file.floats}, folder.path);
    folder.write("model.safetensors", file.bytes);
    const Fonts fonts;
    const Scene plain(Changes{{"model", folder.path}, {"ids", "[3, 39, 7]"}});
    for (const Changes& changes :
         {Changes{}, Changes{{"heads_view", "weights"}, {"projection", "fused"}, {"devices", "2"}},
          Changes{{"edits", "layer1.ffn.up.weight[0,1,35]=5"}}}) {
        const Session session(plain.with(changes));
        const Run& run = *session.run();
        REQUIRE(run.trace().weights().at("embed.tokens")->half);
        for (const Figure& figure : all_figures()) {
            CAPTURE(figure.id);
            if (figure.shows_the_run) CHECK_NOTHROW(panel_drawing(fonts, figure.id, session.view(), {1200, 700}));
        }
        for (const std::string name : {"embed.tokens", "layer1.ffn.down.weight"}) {
            const NodeId id = run.graph().weights.at(name);
            const Tensor& floats = *file.floats.at(name);
            CHECK(tensor_npy(run.trace()[id]) == tensor_npy(floats.view()));
            CHECK_THAT(tensor_csv(run, id), Catch::EndsWith(fmt::format(",{}\r\n", floats.values.back())));
            CHECK(tensor_rows(run, name).back().back() == floats.values.back());
            CHECK(scale_of(session.view(), id) == scale_of(floats.values));
        }
    }
}
