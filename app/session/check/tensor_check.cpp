#include "app/session/check/tensor_check.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/session/check/head_orders.h"
#include "app/session/check/whole_tensor.h"
#include "app/session/runs/stepping.h"
#include "engine/base/text.h"
#include "engine/formats/safetensors.h"
#include "engine/graph/mistake.h"

namespace blockscope {
namespace {

/// The scene's forward pass with its heads in one batch on one device, where every tensor has the name that a file
/// gives it.
Setup unsplit_setup(const Run& run) {
    Setup setup = run.request.setup;
    if (setup.plan.port == Port::IgnoreShards && setup.plan.devices > 1)
        throw InputError("Tensors cannot be checked against a port that ignores shards.", {{"port", "correct"}});
    for (const Edit& edit : setup.edits) {
        const Node& node = run.graph()[tensor_named(run.graph(), std::ssize(run.graph().calls) - 1, edit.tensor)];
        if (node.name != node.unsplit_name()) {
            throw InputError("Tensors cannot be checked in a scene that edits one head's or one device's own tensor.",
                             {{"edits", ""}});
        }
    }
    setup.plan.head_mode = HeadMode::Batched;
    setup.plan.devices = 1;
    setup.backward = false;
    return setup;
}

Steps<Inference> run_like(const Run& run, const Setup& setup, Feeding feeding) {
    Inference again = co_await setup.start(run.trace().weights());
    const std::vector<Index>& ids = run.inference.ids();
    co_await again.feed(feeding == Feeding::OneCall ? ids : run.request.prompt);
    while (again.ids().size() < ids.size()) {
        const Index position = std::ssize(again.ids());
        const Index next =
            feeding == Feeding::OwnTokens ? choose_token(again.logits(), setup.sampling, position) : ids[position];
        co_await again.feed(std::span(&next, 1));
    }
    co_return again;
}

WholeTensor known_tensor(const Inference& run, const std::string& name, const std::string& file) {
    if (std::optional<WholeTensor> whole = whole_tensor(run, lower_case(name))) return std::move(*whole);
    const std::vector<std::string> known = tensor_names(run.graph(), 0);
    const std::string ending = "." + lower_case(name);
    const auto longer = std::ranges::find_if(known, [&](const std::string& each) { return each.ends_with(ending); });
    constexpr std::size_t longest_name = 200;
    const std::string shown = name.size() > longest_name ? "" : name;
    throw InputError(fmt::format("{} holds \"{}\", and the scene has no tensor of that name. The nearest is \"{}\".",
                                 file, shown,
                                 longer != known.end() ? *longer : known[nearest_in_spelling(shown, known, 1).at(0)]));
}

void require_pytorch_shape(const SavedArray& array, const Shape& shape, const std::string& file) {
    const std::vector<Index> wanted = pytorch_shape(shape);
    std::vector<Index> batched = wanted;
    batched.insert(batched.begin(), 1);
    const bool only_head =
        wanted.size() == 3 && wanted[0] == 1 && std::ranges::equal(array.shape, std::span(wanted).last(2));
    if (array.shape == wanted || array.shape == batched || only_head) return;
    const std::string_view axes = shape.rows.axis != Axis::Token ? ""
                                  : shape.columns.axis == Axis::Key
                                      ? (wanted.size() == 3 ? ": heads, tokens, tokens" : ": tokens, tokens")
                                  : wanted.size() == 3 ? ": heads, tokens, head width"
                                                       : ": tokens, columns";
    throw InputError(fmt::format("{}: {} has the shape {}, and the scene's has {}{}. A batch of 1 may stand in front.",
                                 file, array.name, stored_shape_text(array.shape), stored_shape_text(wanted), axes));
}

/// Anything may stand where the scene masks a score, and −∞ in any score: that is only another mask.
void require_numbers(const SavedArray& array, const WholeTensor& ours, const std::string& file) {
    for (Index at = 0; at < std::ssize(array.values); ++at) {
        const float value = array.values[at];
        if (std::isfinite(value) || is_masked_score(ours.tensor.values[at])) continue;
        if (ours.holds_scores && is_masked_score(value)) continue;
        std::vector<Index> place = array.shape;
        Index rest = at;
        for (std::size_t axis = place.size(); axis-- > 0; rest /= array.shape[axis])
            place[axis] = rest % array.shape[axis];
        throw InputError(fmt::format("{}: {} holds {} at {}. {}", file, array.name,
                                     std::isnan(value) ? "NaN (not a number)" : "infinity", stored_shape_text(place),
                                     std::isnan(value)
                                         ? "Look for a row whose scores are all masked, or for 0 times infinity."
                                         : "Look for a division by 0, or for a number too large for its precision."));
    }
}

/// A mistake may do away with a tensor, as a parallel block does with resid_mid. Then it explains no difference there.
Steps<bool> gives_their_numbers(const Inference& mistaken, const TensorCheck& check) {
    for (const CheckedTensor& tensor : check.tensors) {
        co_await Pause();
        const std::optional<WholeTensor> whole = whole_tensor(mistaken, tensor.name);
        const bool comparable = whole && whole->tensor.values.size() == tensor.ours.values.size();
        if (comparable ? gap_between(tensor.theirs, whole->tensor, tensor.ours, check.precision).differs
                       : tensor.gap.differs)
            co_return false;
    }
    co_return true;
}

std::vector<std::string> variants_to_try(const Spec& spec, Mistake mistake, const TensorCheck& check) {
    std::vector<std::string> variants = mistake_variants(spec, mistake);
    if (variants.empty()) variants.emplace_back();
    if (mistake != Mistake::HeadOrder) return variants;
    const auto gathered = std::ranges::find_if(
        check.tensors, [](const CheckedTensor& tensor) { return tensor.name.ends_with(".attn.gathered"); });
    if (gathered != check.tensors.end())
        variants.push_back(nearest_head_order(gathered->theirs, gathered->ours, spec.heads));
    for (std::string& order : likely_head_orders(spec.heads)) variants.push_back(std::move(order));
    return variants;
}

Steps<std::optional<Diagnosis>> try_mistake(const Run& run, Setup setup, Mistake mistake, const TensorCheck& check) {
    std::vector<Feeding> feedings(1, Feeding::SceneTokens);
    if (run.chosen.size() > 1) feedings.push_back(Feeding::OwnTokens);
    if (run.chosen.size() > 1) feedings.push_back(Feeding::OneCall);
    const std::vector<std::string> variants = variants_to_try(setup.spec, mistake, check);
    setup.plan.mistake = mistake;
    for (const Feeding feeding : feedings) {
        for (const std::string& variant : variants) {
            setup.plan.mistake_variant = variant;
            if (mistake_refusal(setup.spec, setup.plan)) continue;
            const Inference mistaken = co_await run_like(run, setup, feeding);
            const bool explains = co_await gives_their_numbers(mistaken, check);
            if (explains) co_return Diagnosis{mistake, variant, feeding};
        }
    }
    co_return std::nullopt;
}

}  // namespace

const CheckedTensor* TensorCheck::first_difference() const {
    const auto found = std::ranges::find_if(tensors, [](const CheckedTensor& tensor) { return tensor.gap.differs; });
    return found == tensors.end() ? nullptr : &*found;
}

std::optional<Mistake> TensorCheck::mistake() const {
    if (diagnoses.empty() || diagnoses.front().mistake == Mistake::None) return std::nullopt;
    return diagnoses.front().mistake;
}

Steps<TensorCheck> compare_tensors(RunPtr run, SavedTensors saved) {
    const Setup setup = unsplit_setup(*run);
    const Inference ours = co_await run_like(*run, setup, Feeding::SceneTokens);
    TensorCheck check{saved.file};
    for (const SavedArray& array : saved.arrays) check.precision = std::max(check.precision, array.precision);
    std::multimap<NodeId, CheckedTensor> in_order;
    for (SavedArray& array : saved.arrays) {
        co_await Pause();
        WholeTensor whole = known_tensor(ours, array.name, saved.file);
        require_pytorch_shape(array, whole.tensor.shape, saved.file);
        require_numbers(array, whole, saved.file);
        const Shape shape = whole.tensor.shape;
        CheckedTensor tensor{lower_case(array.name), Tensor(shape, std::move(array.values)), std::move(whole.tensor)};
        tensor.gap = gap_between(tensor.theirs, tensor.ours, tensor.ours, check.precision);
        in_order.emplace(whole.order, std::move(tensor));
    }
    for (auto& entry : in_order) check.tensors.push_back(std::move(entry.second));
    co_return check;
}

Steps<TensorCheck> check_tensors(RunPtr run, SavedTensors saved) {
    const Setup setup = unsplit_setup(*run);
    Steps<TensorCheck> comparing = compare_tensors(run, std::move(saved));
    TensorCheck check = co_await comparing;
    if (check.first_difference() == nullptr) co_return check;
    constexpr Index count = names(Mistake::None).size();
    for (Index number = setup.plan.mistake == Mistake::None ? 1 : 0; number < count; ++number) {
        co_await Pause(number, count);
        Steps<std::optional<Diagnosis>> trial = try_mistake(*run, setup, static_cast<Mistake>(number), check);
        const std::optional<Diagnosis> found = co_await trial;
        if (found) check.diagnoses.push_back(*found);
    }
    co_return check;
}

Steps<std::vector<SavedArray>> arrays_of_run(RunPtr run, std::vector<std::string> names) {
    const Setup setup = unsplit_setup(*run);
    const Inference ours = co_await run_like(*run, setup, Feeding::SceneTokens);
    std::vector<SavedArray> arrays;
    for (const std::string& name : names) {
        Tensor tensor = known_tensor(ours, name, "The list of tensors").tensor;
        arrays.push_back({name, pytorch_shape(tensor.shape), Precision::Float32, std::move(tensor.values)});
    }
    co_return arrays;
}

}  // namespace blockscope
