#include <set>

#include "app/draw/canvas/magnify.h"
#include "app/draw/export/svg.h"
#include "app/figures/dataflow/flow_layout.h"
#include "app/session/runs/number_text.h"
#include "app/session/runs/stepping.h"
#include "app/session/session.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/random_scenes.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

std::string shown_text(std::string_view figure, const Changes& changes, Point size = {1200, 700}) {
    const Fonts fonts;
    return text_of(panel_drawing(fonts, figure, Session(Scene(changes)).view(), size));
}

}  // namespace

TEST_CASE("The layout check finds text on text, and text outside") {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 500, 100});
    canvas.text(Point{10, 20}, "first", canvas.body());
    canvas.text(Point{25, 24}, "second", canvas.body());
    canvas.text(Point{90, 60}, "third", canvas.body());
    CHECK(layout_faults(fonts, canvas.drawing, 100) ==
          std::vector<std::string>{"\"second\" lies on \"first\"", "\"third\" sticks out"});
}

TEST_CASE("The all-reduce of a short branch hides no device's box") {
    for (const char* devices : {"2", "4"}) {
        for (const char* fold : {"block", "ops"}) {
            const Session session(
                Scene({{"model", "parallel"}, {"sandwich_norms", "on"}, {"devices", devices}, {"fold", fold}}));
            const FlowLayout layout = layout_flow(session.view(), session.scene().get(setting::fold));
            float last_device_row = 0;
            float first_sum_row = layout.rows;
            for (const FlowBox& box : layout.boxes) {
                const Node& node = session.view().graph()[box.members.front()];
                if (node.place.device >= 0) last_device_row = std::max(last_device_row, box.row);
                if (node.part == Part::AllReduce) first_sum_row = std::min(first_sum_row, box.row);
            }
            CHECK(first_sum_row == last_device_row + 1);
        }
    }
}

TEST_CASE("Whatever the scene, no text overlaps or sticks out, and every click is a valid change") {
    const int seed = GENERATE(range(0, 40));
    Random random(seed);
    Session session = shaken_session(random);
    const Fonts fonts;
    INFO(scene_summary(session.scene()));
    // Each panel's size in a window of 1280 × 720, and maximised there.
    for (const auto& [figure, size] : std::vector<std::pair<std::string, Point>>{{"dataflow", {500, 380}},
                                                                                 {"heads", {375, 210}},
                                                                                 {"residual", {375, 265}},
                                                                                 {"cache", {300, 265}},
                                                                                 {"inspector", {500, 100}},
                                                                                 {"output", {300, 210}}}) {
        for (const Point room : {size, Point{1240, 528}}) {
            INFO(figure << " at " << room.x);
            const Drawing drawing = panel_drawing(fonts, figure, session.view(), room);
            CHECK(layout_faults(fonts, drawing, room.x) == std::vector<std::string>{});
            const Drawing::Region& region = drawing.regions.at(random.below(std::ssize(drawing.regions)));
            CHECK_NOTHROW(focus_of(session.view().run, session.scene().with(region.at(region.rect.centre()).changes)));
        }
    }
}

TEST_CASE(
    "Unfolded, the dataflow has a box for each step of the block and an edge for each input, and no boxes collide") {
    const int seed = GENERATE(range(100, 160));
    Random random(seed);
    const Session session = shaken_session(random);
    const View view = session.view();
    INFO(scene_summary(session.scene()));

    const FlowLayout ops = layout_flow(view, Fold::Ops);
    std::set<std::pair<NodeId, NodeId>> drawn;
    for (const FlowBox& box : ops.boxes) {
        for (const std::size_t input : box.inputs) drawn.emplace(ops.boxes[input].members.back(), box.members.back());
    }
    Index missing = 0;
    for (NodeId id = view.block().nodes.first; id < view.block().nodes.end(); ++id) {
        if (!view.graph()[id].is_step()) continue;
        for (const NodeId input : view.graph()[id].inputs)
            missing += view.graph()[input].place.call == view.focus.call && !drawn.contains({input, id}) ? 1 : 0;
    }
    CHECK(missing == 0);

    for (const Fold fold : {Fold::Model, Fold::Block, Fold::Ops}) {
        const std::vector<FlowBox> boxes = layout_flow(view, fold).boxes;
        std::vector<std::string> collisions;
        for (std::size_t a = 0; a < boxes.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                if (std::abs(boxes[a].lane - boxes[b].lane) < 0.95F && std::abs(boxes[a].row - boxes[b].row) < 0.85F)
                    collisions.push_back(boxes[a].key + " on " + boxes[b].key);
            }
        }
        CHECK(collisions == std::vector<std::string>{});
    }
}

TEST_CASE("The FFN stands below attention in a serial block and beside it in a parallel one") {
    const auto rows_apart = [](const std::string& block) {
        const Session session(Scene(Changes{{"model", "six"}, {"block", block}}));
        std::map<std::string, float> rows;
        for (const FlowBox& box : layout_flow(session.view(), Fold::Block).boxes) rows[box.key] = box.row;
        return rows.at("ffn.up") - rows.at("qkv");
    };
    CHECK(rows_apart("serial") > 4);
    CHECK(rows_apart("parallel") == 0);
}

TEST_CASE("In the whole model the loop returns to the stream that its pass really reads") {
    const Session session(Scene(Changes{{"model", "cups-4"}, {"step", "pass3.layer1.attn.q"}}));
    const FlowLayout layout = layout_flow(session.view(), Fold::Model);
    CHECK(session.view().graph()[layout.boxes[layout.loop_start].members.back()].name == "pass2.norm");
}

TEST_CASE("A loop's arrow does not return to a box that is named after the embedding") {
    Changes first_block{{"model", "cups-4"}, {"fold", "block"}, {"step", "pass1.layer1.resid_post"}};
    CHECK_THAT(shown_text("dataflow", first_block), Contains("Stream x") && !Contains("x: embedding"));
    first_block.push_back({"loops", "1"});
    CHECK_THAT(shown_text("dataflow", first_block), Contains("x: embedding"));
}

TEST_CASE("Boxes glide to their new places in a quarter of a second, or jump if motion is reduced") {
    const bool reduced = GENERATE(false, true);
    Motion motion;
    const auto x_at = [&](double now, float target) {
        motion.advance(now, reduced);
        return motion.eased("box", {target, 0}).x;
    };
    CHECK(x_at(1, 0) == 0);
    CHECK(x_at(2, 8) == (reduced ? 8 : 0));
    CHECK(x_at(2.125, 8) == (reduced ? 8 : 4));
    CHECK(x_at(2.25, 8) == 8);
    CHECK_FALSE(motion.moving());
}

TEST_CASE("The six-column model's heads panel writes the ranges and prints every weight") {
    const Session session(Scene(Changes{{"model", "six"}}));
    const std::string text = shown_text("heads", {{"model", "six"}}, {1240, 528});
    CHECK_THAT(text, Contains("0–1 2–3 4–5"));
    for (const std::string matrix : {"q", "k", "v", "o"}) {
        std::string numbers;
        for (const float weight : session.view().run.trace().weights().at("layer1.attn." + matrix + ".weight")->values)
            numbers += fixed_text(weight, 2) + " ";
        CHECK_THAT(text, Contains(numbers));
    }
    CHECK_THAT(shown_text("heads", {{"model", "six"}, {"gather", "mean"}}),
               Contains("Concatenated: 4 × 6") && Contains("Mean: 4 × 2"));
}

TEST_CASE("The gathered heads lead to the output matrix's result, not to the sandwich norm after it") {
    const Session session(Scene(Changes{{"model", "six"}, {"sandwich_norms", "on"}, {"heads_view", "gather"}}));
    const View view = session.view();
    std::string numbers;
    for (const float value : view.run.trace()[view.graph().find(0, "pass1.layer1.attn.o").value()].values())
        numbers += fixed_text(value, 2) + " ";
    CHECK_THAT(text_of(panel_drawing(Fonts(), "heads", view, {1200, 500})), Contains(numbers));
}

TEST_CASE("Values past the cursor are not given away") {
    const Changes finished{{"model", "cups-4"}};
    const Changes begun{{"model", "cups-4"}, {"step", "embed"}};
    CHECK_THAT(shown_text("output", finished), Contains("correct") && Contains("%"));
    CHECK_THAT(shown_text("output", begun), !Contains("correct") && !Contains("%"));
    CHECK_THAT(shown_text("residual", finished), Contains("✓"));
    CHECK_THAT(shown_text("residual", begun), !Contains("✓"));
}

TEST_CASE("The cache panel's formula gives the bytes that the cache holds") {
    // 3 passes × K and V × 16 columns × 6 tokens × 4 bytes, and a third of that when shared.
    CHECK_THAT(shown_text("cache", {{"model", "looped"}, {"generate", "2"}}), Contains("2,304"));
    CHECK_THAT(shown_text("cache", {{"model", "looped"}, {"generate", "2"}, {"cache", "last"}}),
               Contains("768") && Contains("kept"));
}

TEST_CASE("The inspector's printed digits give its printed result on a calculator") {
    const Session session(Scene(Changes{{"model", "six"}, {"cell", "pass1.layer1.attn.q[0,2,3]"}}));
    const Fonts fonts;
    std::vector<double> numbers;
    for (const auto& mark : panel_drawing(fonts, "inspector", session.view(), {1240, 528}).marks) {
        const auto* text = std::get_if<Drawing::Text>(&mark);
        if (text == nullptr || !parse_real(text->text)) continue;
        numbers.push_back(*parse_real(text->text));
        // The result is in bold, and the tensors' own numbers come after it.
        if (text->style.face == Face::Bold) break;
    }
    REQUIRE(numbers.size() == 13);
    double sum = 0;
    for (std::size_t i = 0; i < 12; i += 2) sum += numbers[i] * numbers[i + 1];
    CHECK(sum == Approx(numbers[12]).margin(1e-3));
}

TEST_CASE("A user's words stay text in SVG") {
    NamedModel odd = *Library().open("six");
    odd.name = "odd";
    odd.title = "</text><script>";
    odd.model.vocabulary.tokens[0] = "<b>&\"\x01";
    Library library;
    library.add(odd);
    const Session session(Scene(Changes{{"model", "odd"}, {"ids", "0"}}), library);
    const Fonts fonts;
    const Plate plate = draw_plate(figure_named("output"), session.view(), fonts, {900, 500});
    CHECK_THAT(to_svg(plate.drawing, plate.size, {}, fonts), Contains("&lt;b&gt;&amp;&quot;\uFFFD") &&
                                                                 Contains("&lt;script&gt;") && !Contains("<script") &&
                                                                 !Contains("<b>"));
}

TEST_CASE("Before the last step, no bar's name gives the answer away") {
    const auto bold_names = [](const std::string& step) {
        const Session session(Scene(Changes{{"model", "six"}, {"step", step}}));
        return std::ranges::count_if(panel_drawing(Fonts(), "output", session.view(), {300, 260}).marks,
                                     [&](const auto& mark) {
                                         const auto* text = std::get_if<Drawing::Text>(&mark);
                                         return text != nullptr && text->style.face == Face::Bold &&
                                                text->text == session.run()->word(session.run()->chosen[0]);
                                     });
    };
    // Once as the model's answer, and once beside its bar.
    CHECK(bold_names("") == 2);
    CHECK(bold_names("embed") == 0);
}

TEST_CASE("On two devices the dataflow opens whole in the smallest window, and names them") {
    const std::string block = GENERATE("serial", "parallel");
    const std::string text = shown_text("dataflow", {{"devices", "2"}, {"block", block}}, {500, 355});
    CHECK_THAT(text, !Contains("Fit all") && !Contains("…"));
    CHECK_THAT(text, Contains("Stream x") && Contains("Probabilities") && Contains("device 1") && Contains("device 2"));
}

TEST_CASE("The residual table follows the cursor's layer, and keeps its headings and sum in view") {
    const Session session(Scene(Changes{{"model", "random"}, {"layers", "20"}, {"step", "pass1.layer11.ffn.up"}}));
    const Fonts fonts;
    const auto scrolled_by = [&](float scroll) {
        Motion motion;
        Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 375, 265}, &motion);
        draw_residual(canvas, {0, -scroll, 375, 265}, session.view());
        return std::move(canvas.drawing);
    };
    const Drawing top = scrolled_by(0);
    CHECK_THAT(text_of(top), !Contains("layer 11") && Contains("sum: stream"));
    CHECK_THAT(text_of(scrolled_by(top.followed.value().y)), Contains("layer 11") && Contains("Every head") &&
                                                                 Contains("prediction so far") &&
                                                                 Contains("sum: stream"));
}

TEST_CASE("A bar that an intervention changed says what it was") {
    const Fonts fonts;
    const Session plain(Scene(Changes{{"model", "six"}}));
    const Session muted(Scene(Changes{{"model", "six"}, {"mute", "layer1.ffn"}, {"logit", "2"}}));
    const auto tips_of = [&](const Session& session, std::string_view figure) {
        std::string tips;
        for (const Drawing::Region& region : panel_drawing(fonts, figure, session.view(), {900, 500}).regions)
            tips += region.at(region.rect.centre()).tip + "\n";
        return tips;
    };
    const auto was = [&](NodeId node) {
        return "changed from " + number_text(plain.view().value({node, {0, 3, 2}})) + " ";
    };
    CHECK_THAT(tips_of(muted, "output"), Contains(was(plain.view().call().probabilities)));
    CHECK_THAT(tips_of(muted, "residual"),
               Contains(was(plain.view().call().logits)) && Contains("A push of 0, changed from"));
    CHECK_THAT(tips_of(plain, "output") + tips_of(plain, "residual"), !Contains("changed"));
}

TEST_CASE("Past its trained length, a rotary model says so") {
    const auto output_for = [](const std::string& model, Index tokens) {
        return shown_text("output", {{"model", model},
                                     {"positions", "rotary-halves"},
                                     {"ids", joined(std::vector<std::string>(tokens, "1"), ",")}});
    };
    CHECK_THAT(output_for("cups-4", 8), !Contains("at most"));
    CHECK_THAT(output_for("cups-4", 9), Contains("trained on 8 tokens at most"));
    CHECK_THAT(output_for("serial", 70), !Contains("at most"));
}

TEST_CASE("A wide model's maps saturate, and their legends say so") {
    const auto [figure, stage] = GENERATE(
        table<std::string, std::string>({{"cache", ""}, {"inspector", ""}, {"heads", "scores"}, {"heads", "gather"}}));
    const Changes scene{{"model", "random"}, {"heads_view", stage}, {"cell", "pass1.layer1.attn.q[0,0,0]"}};
    const auto text_at = [&, id = figure](const std::string& width) {
        return text_of(panel_drawing(Fonts(), id, Session(Scene(scene).with({{"width", width}})).view(), {1200, 700}));
    };
    CHECK_THAT(text_at("256"), Contains("≥"));
    CHECK_THAT(text_at("32"), !Contains("≥"));
}

TEST_CASE("A magnified figure is clicked where it is seen") {
    const Fonts fonts;
    Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, 400, 400});
    const float bottom = draw_magnified(canvas, {100, 100, 300, 300}, 1.5F, [&](Rect area) {
        CHECK(area.w == Approx(200));
        canvas.hit({120, 120, 20, 20}, [](Point at) { return Hit{{}, number_text(at.x), {120, 120, 10, 10}}; });
        return area.bottom();
    });
    CHECK(bottom == Approx(400));
    const Drawing::Region& region = canvas.drawing.regions.at(0);
    CHECK(region.rect.x == 130);
    CHECK(region.rect.w == 30);
    CHECK(region.at({145, 145}).tip == "130");
    CHECK(region.at({145, 145}).outline.w == 15);
}
