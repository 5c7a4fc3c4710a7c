#include <fmt/core.h>

#include "app/session/cost/costing.h"
#include "app/session/hub/pretend_hub.h"
#include "app/session/models/model_fetch.h"
#include "app/session/models/scene_load.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/fixtures.h"
#include "support/frames.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

Scene scene_of_model(const Path& path) {
    return Scene(Changes{{"model", path.string()}});
}

std::optional<Path> await_fetch(Scheduler& scheduler, ModelFetch& fetch) {
    std::optional<Path> folder;
    frames_until(scheduler, [&] {
        folder = fetch.poll();
        return fetch.state() != ModelFetch::State::Asking && fetch.state() != ModelFetch::State::Downloading;
    });
    return folder;
}

bool load_and_open(Session& session, const Scene& scene) {
    return open_loaded(session, load_scene(session.library(), scene).finish());
}

/// The region whose tip starts so.
std::optional<Hit> hit_with_tip(const Drawing& drawing, std::string_view start) {
    for (const Drawing::Region& region : drawing.regions) {
        if (Hit hit = region.at(region.rect.centre()); hit.tip.starts_with(start)) return hit;
    }
    return std::nullopt;
}

}  // namespace

TEST_CASE("A model is read for a scene, and a bad one leaves the scene", "[models]") {
    Session session{Scene(Changes{{"model", "six"}})};
    const Scene tiny = scene_of_model(reference_checkpoint("gpt2"));
    REQUIRE(session.library().must_read(tiny.get(setting::model)));

    const ScratchFolder folder;
    folder.write("config.json", PretendHub::file("config.json"));
    folder.write("model.safetensors", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n");
    CHECK_THROWS_WITH(load_and_open(session, scene_of_model(folder.path)), Contains("LFS"));
    CHECK(session.scene().is(setting::model, "six"));

    CHECK(load_and_open(session, tiny));
    CHECK(session.run()->source().model.family == "gpt2");
    CHECK_FALSE(session.library().must_read(tiny.get(setting::model)));

    // A scene that its model refuses must not push the open model out of the library.
    CHECK_FALSE(load_and_open(session, scene_of_model(reference_checkpoint("llama")).with({{"heads", "7"}})));
    CHECK_FALSE(session.library().must_read(tiny.get(setting::model)));
}

TEST_CASE("A model in the hub's cache is named after its repository", "[models]") {
    CHECK(title_of_model_path("/c/models--EleutherAI--pythia-70m/snapshots/a39f") == "pythia-70m");
    CHECK(title_of_model_path("/c/models--gpt2/snapshots/a39f/config.json") == "gpt2");
    CHECK(title_of_model_path("/home/mine/") == "mine");
}

TEST_CASE("A lone config opens for costing, and its dataflow has true shapes", "[models]") {
    const ScratchFolder folder;
    const auto config = folder.write("config.json", R"({"model_type": "llama", "hidden_size": 4096, "vocab_size": 32000,
        "intermediate_size": 11008, "num_hidden_layers": 32, "num_attention_heads": 32})");
    Session session{Scene{}};
    REQUIRE(load_and_open(session, scene_of_model(config)));
    CHECK(session.scene().is(setting::page, "cost"));

    const Fonts fonts;
    session.apply({{"cost_context", "100"}, {"fold", GENERATE("block", "ops", "model")}});
    const Drawing drawing = panel_drawing(fonts, "shapes", session.view(), {1200, 700});
    CHECK_THAT(text_of(drawing), Contains("no values") && Contains("over the limit") && Contains("100 × 4"));
    CHECK(layout_faults(fonts, drawing, 1200) == std::vector<std::string>{});
    for (const Drawing::Region& region : drawing.regions) {
        for (const Change& change : region.at(region.rect.centre()).changes) CHECK(change.key != "step");
    }
}

TEST_CASE("A config that is edited and opened again is costed anew", "[models]") {
    const ScratchFolder folder;
    Session session{Scene{}};
    for (const Index layers : {2, 3}) {
        const auto config =
            folder.write("config.json", fmt::format(R"({{"model_type": "gpt2", "n_layer": {}}})", layers));
        REQUIRE(load_and_open(session, scene_of_model(config)));
        CHECK(shown_cost(session.view())->report.query.spec.layers == layers);
    }
}

TEST_CASE("A checkpoint with a rotary scaling that does not run opens for costing, and says why it does not run",
          "[models]") {
    const ScratchFolder folder;
    std::filesystem::copy(reference_checkpoint("mistral"), folder.path);
    folder.write("config.json",
                 R"({"rope_scaling": {"type": "dynamic", "factor": 2},)" + folder.read("config.json").substr(1));
    Session session{Scene{}};
    session.open(scene_of_model(folder.path));
    session.wait();
    CHECK_THAT(session.problem().value().message, Contains("rope_scaling.type"));

    REQUIRE(load_and_open(session, scene_of_model(folder.path)));
    CHECK(session.scene().is(setting::page, "cost"));
    CHECK_THAT(text_of(panel_drawing(Fonts(), "shapes", session.view(), {1200, 700})), Contains("rope_scaling.type"));
}

TEST_CASE("The layer strip goes to the same op in another layer", "[models]") {
    Session session{Scene(Changes{{"model", "random"}, {"layers", "6"}, {"step", "pass1.layer1.ffn.up"}})};
    const Drawing drawing = panel_drawing(Fonts(), "dataflow", session.view(), {520, 400});
    session.apply(hit_with_tip(drawing, "Go to layer 5").value().changes);
    CHECK(session.view().cursor().name == "pass1.layer5.ffn.up");
}

TEST_CASE("A large matrix zooms down to the number under the pointer", "[models]") {
    const Fonts fonts;
    Session session{Scene(Changes{{"model", "random"}, {"width", "256"}, {"cell", "layer1.attn.q.weight[0,0,0]"}})};
    const auto draw = [&] { return panel_drawing(fonts, "inspector", session.view(), {900, 600}); };
    CHECK_THAT(text_of(draw()), !Contains("(part)"));

    const Rect grid = draw().viewports.at(0).rect;
    session.apply(draw().viewports.at(0).navigate({grid.right(), grid.bottom()}, {}, 20));
    const Drawing zoomed = draw();
    const Point corner{zoomed.viewports.at(0).rect.right() - 1, zoomed.viewports.at(0).rect.bottom() - 1};
    const auto cells = std::find_if(zoomed.regions.rbegin(), zoomed.regions.rend(),
                                    [&](const Drawing::Region& region) { return region.rect.contains(corner); });
    REQUIRE(cells != zoomed.regions.rend());
    const Hit last = cells->at(corner);
    CHECK(last.changes.at(0).value == "layer1.attn.q.weight[0,255,255]");
    CHECK(last.outline.w >= 29);
    CHECK(layout_faults(fonts, zoomed, 900) == std::vector<std::string>{});

    session.apply(hit_with_tip(zoomed, "Back to the whole").value().changes);
    CHECK_FALSE(session.scene().has(setting::matrix_zoom));
}

TEST_CASE("Ouro's exit gate has its score in the Output panel, pass by pass", "[models]") {
    const Session session{scene_of_model(reference_checkpoint("ouro"))};
    const std::string text = text_of(panel_drawing(Fonts(), "output", session.view(), {900, 520}));
    REQUIRE(std::ssize(session.view().call().exit_scores) == session.run()->spec().loops);
    for (const NodeId score : session.view().call().exit_scores)
        CHECK_THAT(text, Contains(fmt::format("exit {:.2f}",
                                              session.view().value({score, {0, session.view().focus.token, 0}}))));
}

TEST_CASE("A download starts only when asked, and carries on after it breaks off", "[models]") {
    PretendHub hub;
    hub.fault = HubFault::CutOff;
    Scheduler scheduler(GENERATE(Threads::On, Threads::Off));
    ModelFetch fetch(hub.settings, "tiny/gpt2");
    fetch.download(scheduler);
    fetch.poll();
    CHECK(hub.server.requests().empty());

    fetch.ask(scheduler);
    CHECK_FALSE(await_fetch(scheduler, fetch));
    CHECK(fetch.bytes() == std::ssize(hub.config) + std::ssize(hub.weights));
    CHECK(hub.folder.entries() == 0);

    fetch.download(scheduler);
    CHECK_FALSE(await_fetch(scheduler, fetch));
    CHECK_FALSE(fetch.failure().empty());
    CHECK(fetch.bytes_present() == fetch.bytes() - 1000);

    hub.fault = HubFault::None;
    fetch.download(scheduler);
    Session session{Scene{}};
    CHECK(load_and_open(session, scene_of_model(await_fetch(scheduler, fetch).value().native())));
    CHECK(session.run()->source().title == "gpt2");
}
