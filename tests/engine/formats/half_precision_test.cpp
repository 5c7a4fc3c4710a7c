#include <fstream>

#include "app/model_files/model_folder.h"
#include "app/platform/storage.h"
#include "app/platform/thread_pool.h"
#include "engine/formats/model_reader.h"
#include "engine/model/weight_limits.h"
#include "engine/ops/ops.h"
#include "engine/train/gradients.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/half_checkpoints.h"
#include "support/random_models.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;

namespace {

/// Its embedding and FFN are read in several bands and multiplied in several pieces, and end within a panel.
Spec spec_for_halves(bool tied = true) {
    return {.layers = 1,
            .vocabulary = 1001,
            .width = 72,
            .heads = 2,
            .kv_heads = 2,
            .head_width = 12,
            .ffn_width = 1010,
            .biases = {true, true, true, true, true},
            .tied_head = tied};
}

Weights read_half_bytes(const Spec& spec, const std::string& bytes, Index threads = 0) {
    ThreadPool pool(threads);
    return read_own_weights(open_safetensors(source_in_memory("file", bytes)), "file", spec)
        .finish(threads > 0 ? &pool : nullptr);
}

Inference run_three_calls(const Spec& spec, const Plan& plan, const Weights& weights,
                          std::vector<Intervention> edits = {}, Index threads = 0) {
    Inference run(spec, plan, weights, std::move(edits));
    ThreadPool pool(threads);
    for (const std::vector<Index>& ids : {std::vector<Index>{3, 1000, 40, 7, 999}, {64}, {5}})
        run.feed(ids).finish(threads > 0 ? &pool : nullptr);
    return run;
}

/// A checkpoint with every number cut to its upper 16 bits, as BF16 or as F32.
std::string cut_to_bf16(const Checkpoint& checkpoint, bool as_floats) {
    std::string header;
    std::string data;
    for (const auto& [name, tensor] : checkpoint) {
        if (tensor.count() == 0 || name.ends_with(".masked_bias")) continue;
        const std::size_t first = data.size();
        for (const float value : tensor.read().finish()) {
            const auto bytes = std::bit_cast<std::array<char, 4>>(value);
            data.append(as_floats ? 2 : 0, '\0').append(&bytes[2], 2);
        }
        header +=
            fmt::format(R"({}"{}":{{"dtype":"{}","shape":{},"data_offsets":[{},{}]}})", header.empty() ? "{" : ",",
                        name, as_floats ? "F32" : "BF16", stored_shape_text(tensor.shape), first, data.size());
    }
    return with_header_length(header + "}") + data;
}

}  // namespace

TEST_CASE("Every family's checkpoint gives the same weights and logits from BF16 as from F32", "[io]") {
    for (const std::string& name : reference_checkpoint_names()) {
        const std::filesystem::path folder = reference_checkpoint(name);
        if (!std::filesystem::exists(folder / "model.safetensors")) continue;
        CAPTURE(name);
        const Checkpoint stored = open_safetensors(open_file(folder / "model.safetensors"));
        const std::string config = read_text_file(folder / "config.json");
        const Model halves = load_model_from_memory(name, config, cut_to_bf16(stored, false));
        const Model floats = load_model_from_memory(name, config, cut_to_bf16(stored, true));
        REQUIRE(halves.weights.at("embed.tokens")->half);
        CHECK(same_numbers(halves.weights, floats.weights));
        Inference ours(halves.spec, {}, halves.weights);
        Inference theirs(floats.spec, {}, floats.weights);
        for (Inference* run : {&ours, &theirs}) run->feed(std::vector<Index>{3, 1, 4}).finish();
        CHECK(largest_gap(ours.logits(), theirs.logits()) < 1e-5);
    }
}

TEST_CASE("The reference checkpoints in half precision keep their matrices so", "[io]") {
    const auto [name, type] =
        GENERATE(table<std::string, HalfType>({{"gpt_neox", HalfType::F16}, {"llama-wide-heads", HalfType::BF16}}));
    const Model model = load_model(reference_checkpoint(name)).finish();
    for (const WeightSlot& slot : weight_slots(model.spec)) {
        const Tensor& weight = *model.weights.at(slot.name);
        const bool is_matrix = slot.kind == WeightKind::Matrix || slot.kind == WeightKind::Embedding;
        CHECK(weight.values.empty() == is_matrix);
        CHECK((weight.half && weight.half->type == type) == is_matrix);
    }
}

TEST_CASE("A model in half precision computes what its numbers do in float32, however it is arranged or edited") {
    const Spec spec = spec_for_halves(GENERATE(false, true));
    const HalfCheckpoint file(spec, GENERATE(HalfType::F16, HalfType::BF16));
    const Weights halves = read_half_bytes(spec, file.bytes, 3);
    REQUIRE(same_numbers(halves, file.floats));
    const std::vector<Intervention> edits{set_cell("layer1.ffn.up.weight", {0, 70, 1009}, 9),
                                          set_cell("embed.tokens", {0, 5, 71}, 3)};
    for (const Plan& plan :
         {Plan{}, Plan{.head_mode = HeadMode::Loop}, Plan{.projection = Projection::Fused, .devices = 2}}) {
        for (const std::vector<Intervention>& each : {std::vector<Intervention>{}, edits}) {
            const Inference ours = run_three_calls(spec, plan, halves, each);
            const Inference theirs = run_three_calls(spec, plan, file.floats, each);
            for (Index call = 0; call < 3; ++call)
                CHECK(largest_gap(values_of(ours, "logits", call), values_of(theirs, "logits", call)) < 1e-5);
        }
    }
    const Inference alone = run_three_calls(spec, {}, halves);
    for (const Index threads : {2, 5})
        CHECK(largest_gap(run_three_calls(spec, {}, halves, {}, threads).logits(), alone.logits()) == 0);
    CHECK(rerun_with(alone, {}, {}).finish().trace().ops_run() == 0);
}

TEST_CASE("Gradients, fitting and saving work from weights in half precision") {
    const Spec spec = spec_for_halves();
    const HalfCheckpoint file(spec, GENERATE(HalfType::F16, HalfType::BF16));
    const Weights halves = read_half_bytes(spec, file.bytes);
    const auto gradient = [&](const Weights& weights) {
        const Inference run = run_three_calls(spec, {}, weights);
        std::vector<float> d_logits(spec.vocabulary);
        d_logits[17] = 1;
        Gradients gradients;
        gradients.compute(run.graph(), run.trace(), run.graph().calls.back().logits, d_logits).finish();
        const std::span<const float> found = gradients.of(run.graph().weights.at("embed.tokens"));
        return std::vector(found.begin(), found.end());
    };
    CHECK(largest_gap(gradient(halves), gradient(file.floats)) < 1e-5);

    Spec other = spec_for_halves(false);
    other.ffn_width = 50;
    CHECK(same_numbers(fit_weights(other, halves, 1).finish().weights,
                       fit_weights(other, file.floats, 1).finish().weights));

    const ScratchFolder folder;
    const Model neox = load_model(reference_checkpoint("gpt_neox")).finish();
    save_model(neox, folder.path);
    const Weights saved = load_model(folder.path).finish().weights;
    CHECK(saved.at("embed.tokens")->half);
    CHECK(same_numbers(saved, neox.weights));
    CHECK(same_numbers(read_half_bytes(spec, to_safetensors(halves)), file.floats));
}

TEST_CASE("A product takes a weight in half precision either way round") {
    const Spec spec = spec_for_halves();
    const HalfCheckpoint file(spec, HalfType::BF16);
    const Weights halves = read_half_bytes(spec, file.bytes);
    const std::string name = GENERATE("embed.tokens", "layer1.ffn.up.weight");
    const bool transposed = GENERATE(false, true);
    const Shape& shape = halves.at(name)->shape;
    const WeightSlot rows{"x", WeightKind::Bias,
                          matrix_shape({Axis::Token, 3}, transposed ? shape.columns : shape.rows)};
    const Tensor x = seeded_weight(rows, 1).finish();
    const auto product = [&](const Weights& weights) {
        Tensor out(matrix_shape(x.shape.rows, transposed ? shape.rows : shape.columns));
        ops::matmul(transposed)->forward(std::vector{x.view(), weights.at(name)->view()}, out.mutable_view());
        return out.values;
    };
    CHECK(largest_gap(product(halves), product(file.floats)) < 1e-5);
}

TEST_CASE("The first NaN or infinity in a matrix of halves is refused by its place", "[io]") {
    const auto [type, bad, word] = GENERATE(table<HalfType, std::string, std::string>(
        {{HalfType::F16, "\x01\x7C", "NaN"}, {HalfType::BF16, "\x80\xFF", "infinity"}}));
    std::string bytes = HalfCheckpoint(spec_for_halves(), type).bytes;
    const ScratchFolder folder;
    const Index first = open_safetensors(open_file(folder.write("f", bytes))).at("embed.tokens").bytes.first;
    for (const Index element : {40'003, 72'000}) bytes.replace(first + 2 * element, 2, bad);
    for (const Index threads : {0, 3}) {
        CHECK_THAT(refusal_of([&] { read_half_bytes(spec_for_halves(), bytes, threads); }),
                   Catch::Contains("embed.tokens holds " + word) && Catch::Contains("element 40,003"));
    }
}

TEST_CASE("A checkpoint that changes is refused while it is read, and does not matter afterwards", "[io]") {
    const Spec spec = spec_for_halves();
    const HalfCheckpoint file(spec, HalfType::BF16);
    const ScratchFolder folder;
    const std::filesystem::path path =
        folder.write("f", GENERATE(false, true) ? file.bytes : to_safetensors(file.floats));
    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
    const Checkpoint checkpoint = open_safetensors(open_file(path));
    const auto read = [&] { return finish_on_all_cores(read_own_weights(checkpoint, "f", spec)); };
    const Weights weights = read();

    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(9000).write("\0\0\0\0", 4);
    CHECK_THAT(refusal_of(read), Catch::Contains("changed while it was being read"));
    std::filesystem::resize_file(path, 9000);
    CHECK_THAT(refusal_of(read), Catch::Contains("became shorter"));
    CHECK(same_numbers(weights, file.floats));
}

TEST_CASE("Only parameters that a checkpoint supplies in half precision count towards the higher limit") {
    Spec spec = spec_for_halves();
    const Weights halves = read_half_bytes(spec, HalfCheckpoint(spec, HalfType::F16).bytes);
    CHECK(stored_parameters(spec, halves).all == count_parameters(spec));
    spec.ffn_width = 9;
    CHECK(stored_parameters(spec, halves).in_half == 1001 * 72 + 4 * 72 * 24);

    CHECK_NOTHROW(check_parameter_limits(1'500'000'000, 600'000'000));
    CHECK_THROWS_WITH(check_parameter_limits(1'500'000'001), Catch::Contains("1.5 billion"));
    CHECK_THROWS_WITH(check_parameter_limits(700'000'000, 600'000'001), Catch::Contains("600M in float32"));
}

TEST_CASE("Between the two limits, the checkpoint's precision decides whether a model runs", "[io]") {
    const ScratchFolder folder;
    folder.write("config.json", R"({"model_type": "gpt2", "n_layer": 36, "n_embd": 1280, "n_head": 20})");
    const auto write_one_tensor = [&](std::string_view type, int count) {
        const std::string header =
            fmt::format(R"({{"t":{{"dtype":"{}","shape":[{}],"data_offsets":[0,4]}}}})", type, count);
        folder.write("model.safetensors", with_header_length(header) + "0000");
    };
    write_one_tensor("BF16", 2);
    CHECK(is_runnable(load_model_config(folder.path)));
    CHECK_THAT(refusal_of([&] { load_model(folder.path).finish(); }), Catch::Contains("has no tensor"));
    write_one_tensor("F32", 1);
    CHECK_FALSE(is_runnable(load_model_config(folder.path)));
    CHECK_THAT(why_no_weights(load_model(folder.path).finish()).value().message,
               Catch::Contains("774,030,080 parameters in float32") && Catch::Contains("1,500,000,000"));
}
