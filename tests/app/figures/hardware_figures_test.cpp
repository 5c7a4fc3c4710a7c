#include "app/figures/hardware/hardware_figures.h"

#include <fmt/core.h>

#include "app/session/session.h"
#include "support/catch.h"
#include "support/figure_checks.h"

using namespace blockscope;
using Catch::Contains;

namespace {

/// With single spaces, so that a sentence reads the same wherever its lines break.
std::string flowing_text(const Drawing& drawing) {
    std::string text = testing::text_of(drawing);
    text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
    return text;
}

std::string hardware_text(std::string_view figure, const Changes& changes) {
    const Session session{Scene(changes)};
    return flowing_text(testing::panel_drawing(Fonts(), figure, session.view(), {900, 520}));
}

std::string timing_text(Quartiles ratio) {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 450, 200});
    Rect area{0, 0, 450, 200};
    cut_fusion_timing(canvas, area, {}, {.ratio = ratio});
    return flowing_text(canvas.drawing);
}

}  // namespace

TEST_CASE("The fusion figure writes the split points and counts that a hand calculation gives", "[hardware]") {
    const std::string parallel =
        hardware_text("fusion", {{"model", "six"}, {"block", "parallel"}, {"projection", "fused"}});
    CHECK_THAT(parallel, Contains("cut at columns 6, 12 and 18") && Contains("0 6 12 18 30"));
    // 4·6·6 + 2·6·12 = 288 in matrices and 6 in each norm; 4 tokens take 2·4·288 + 2·2·4·4·6 = 2,688 FLOPs.
    CHECK_THAT(parallel, Contains("Serial 2 4 2 4 2,688 288 300") && Contains("Parallel 1 4 1 2 2,688 288 294"));
    CHECK_THAT(hardware_text("fusion", {{"model", "six"}, {"projection", "fused"}}),
               Contains("cut at columns 6 and 12") && Contains("the FFN's columns cannot join"));
}

TEST_CASE("The fusion figure's counts follow the cursor from a windowed layer to a full one", "[hardware]") {
    Session session{Scene({{"model", "serial"}, {"window", "2"}, {"full_layers", "2"}, {"generate", "2"}})};
    // 2 × 2,560 in matrices, and 4 × 16 for each of the 2 or 6 keys.
    for (const auto& [step, flops] : {std::pair("pass1.layer1.attn.q", "5,248"), {"pass1.layer2.attn.q", "5,504"}}) {
        REQUIRE(session.apply({{"step", step}}));
        CHECK_THAT(flowing_text(testing::panel_drawing(Fonts(), "fusion", session.view(), {900, 520})),
                   Contains(flops));
    }
}

TEST_CASE("A timing is reported whichever way it falls", "[hardware]") {
    CHECK_THAT(timing_text({1.1, 1.2, 1.3}), Contains("1.200: fused is faster") && Contains("1.100 to 1.300"));
    CHECK_THAT(timing_text({0.7, 0.8, 0.9}), Contains("0.800: fused is slower"));
    CHECK_THAT(timing_text({0.9, 1.2, 1.3}), Contains("1.200: not clear of 1"));
}

TEST_CASE("The devices figure counts all-reduces and their bytes", "[hardware]") {
    // 2 layers; 5 tokens × 16 columns × 4 bytes = 320 B, in 6 hops.
    CHECK_THAT(hardware_text("devices", {{"model", "serial"}, {"devices", "4"}}),
               Contains("2 all-reduces per block") && Contains("4 partial sums of 320 B") &&
                   Contains("4 in all, moving 7.5 KiB") && Contains("head 4: columns 12–15"));
    CHECK_THAT(hardware_text("devices", {{"model", "parallel"}, {"devices", "2"}}), Contains("1 all-reduce per block"));
    CHECK_THAT(hardware_text("devices", {{"model", "looped"}, {"block", "parallel"}, {"devices", "2"}}),
               Contains("2 all-reduces per block") && Contains("even this parallel block needs two"));
    CHECK_THAT(hardware_text("devices", {{"model", "serial"}}),
               Contains("No all-reduce") && Contains("Split it over 2 devices") && !Contains("All-reduce"));
    CHECK_THAT(hardware_text("devices", {{"model", "six"}}), Contains("3 heads cannot be split evenly over 2"));
}

TEST_CASE("Sharding leaves the logits alone, and the porting bug does not", "[hardware]") {
    for (const std::string cache : {"on", "off"}) {
        Session session{Scene({{"model", "parallel"}, {"devices", "4"}, {"generate", "3"}, {"use_cache", cache}})};
        CHECK(*gap_from_one_device(session.view()).value < 1e-4);
        const double between_orders = score_ports(session.view()).value->logit_gap;
        CHECK(between_orders > 0.01);
        session.apply({{"port", "ignore-shards"}});
        CHECK(*gap_from_one_device(session.view()).value > 0.01);
    }
}

TEST_CASE("A trained model's accuracy collapses when its shards are ignored", "[hardware]") {
    const Session session{Scene({{"model", "cups-4-parallel"}, {"devices", "2"}, {"port", "ignore-shards"}})};
    const PortScores scores = *score_ports(session.view()).value;
    CHECK(scores.correct ==
          Approx(session.run()->source().model.training.value_or(TrainingRecord{}).accuracy).margin(0.05));
    CHECK(scores.misread < 0.3);
}

TEST_CASE("The port figure shows which columns land in the wrong role", "[hardware]") {
    // Stored: q k v of 8 and f of 32, twice. Read: q k v of 16 and f of 64. Columns 8–47 and 56–79 disagree.
    const Changes sharded{{"model", "parallel"}, {"devices", "2"}};
    Changes misread = sharded;
    misread.push_back({"port", "ignore-shards"});
    CHECK_THAT(hardware_text("port", misread), Contains("64 of 112 columns land in the wrong role"));
    CHECK_THAT(hardware_text("port", sharded), Contains("All 112 columns land where they belong"));
    CHECK_THAT(hardware_text("port", {{"model", "parallel"}, {"port", "ignore-shards"}}),
               Contains("On one device the two orders agree") && Contains("wrong role: 0"));
}

TEST_CASE("An open checkpoint's own order is listed with the families'", "[hardware]") {
    const Fonts fonts;
    const auto orders_with = [&](const std::string& family) {
        Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 900, 400});
        Rect area{0, 0, 900, 400};
        cut_family_orders(canvas, area, {.spec = {.heads = 2, .kv_heads = 2}, .family = family});
        return flowing_text(canvas.drawing);
    };
    CHECK_THAT(orders_with("gpt_neox"), Contains("This checkpoint per head: q k v q 1 k 1 v 1 q 2 k 2 v 2 GPT-2"));
    CHECK_THAT(orders_with("llama"), !Contains("This checkpoint") && Contains("each q v k q 1–2 v 1–2 k 1–2"));
}

TEST_CASE("The schedule follows its settings and says that it is a simulation", "[hardware]") {
    const auto schedule = [](Changes changes) {
        changes.push_back({"model", "six"});
        return hardware_text("schedule", changes);
    };
    CHECK_THAT(schedule({}), Contains("parallel = 1.72") && Contains("no evidence for the 15%"));
    CHECK_THAT(schedule({{"sim_preset", "one-device"}}), Contains("parallel = 1.00") && !Contains("All-reduce"));
    // On 2 devices each sends the whole tensor once: 2,048 × 4,096 × 2 bytes at 1 GB/s.
    CHECK_THAT(schedule({{"sim_devices", "2"}, {"sim_bandwidth", "1"}, {"sim_latency", "0"}, {"sim_launch", "0"}}),
               Contains("All-reduce 16.8 ms") && Contains("16.8 ms sooner"));
}

TEST_CASE("No text of a hardware figure overlaps or sticks out", "[hardware]") {
    const Fonts fonts;
    const std::vector<Changes> scenes{
        {{"model", "six"}, {"sim_controls", "on"}, {"sim_preset", "one-token"}},
        {{"model", "xor-parallel"}, {"projection", "fused"}, {"sim_preset", "one-device"}},
        {{"model", "parallel"}, {"devices", "4"}, {"projection", "fused"}, {"port", "ignore-shards"}},
        {{"model", "looped"}, {"block", "parallel-two-norms"}, {"devices", "2"}, {"mute", "layer1.ffn"}},
        {{"model", "serial"}, {"block", "parallel"}, {"devices", "2"}, {"mute", "layer2.attn"}, {"generate", "2"}},
        {{"model", "looped"}, {"coda_layers", "1"}, {"mute", "coda.layer1.attn"}, {"sim_compute", "0.1"}},
        {{"model", "random"},
         {"heads", "8"},
         {"kv_heads", "1"},
         {"devices", "8"},
         {"head_mode", "loop"},
         {"port", "ignore-shards"},
         {"projection", "fused"},
         {"sim_launch", "1000"}},
    };
    for (std::size_t i = 0; i < scenes.size(); ++i) {
        const Session session{Scene(scenes[i])};
        for (const Figure& figure : hardware_figures()) {
            for (const float width : {450.0F, 900.0F}) {
                INFO(fmt::format("scene {}, {} at {}", i + 1, figure.id, width));
                const Drawing drawing = testing::panel_drawing(fonts, figure.id, session.view(), {width, 520});
                CHECK(testing::layout_faults(fonts, drawing, width) == std::vector<std::string>{});
            }
        }
    }
}
