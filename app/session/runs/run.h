#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session/runs/request.h"
#include "app/session/runs/run_weights.h"
#include "engine/graph/mistake.h"
#include "engine/model/layers.h"

namespace blockscope {

struct Comparison;

/// A scene, computed. It never changes, so views and threads can hold on to it.
struct Run : std::enable_shared_from_this<Run> {
    Run(Request asked, Inference started) : request(std::move(asked)), inference(std::move(started)) {}

    Request request;
    Inference inference;
    /// The token that each call chose.
    std::vector<Index> chosen;
    /// The model's stored weights that did not fit this shape.
    std::vector<std::string> altered;
    /// If its weights are those after a step.
    std::optional<PromptChances> before_step;
    /// With the same run without its interventions; null if it has none, or the two would not fit the trace limit.
    std::shared_ptr<const Comparison> with_baseline;
    /// With the B side of Compare; null if there is none that can run.
    std::shared_ptr<const Comparison> with_b;

    const NamedModel& source() const { return *request.source; }
    const Spec& spec() const { return inference.spec(); }
    /// The spec of the layer at this place, which must be in a block, as any mistake has wired it.
    Spec layer_at(const Place& place) const {
        return mistaken_layer(layer_spec(spec(), place.stage, place.layer), plan());
    }
    const Plan& plan() const { return inference.plan(); }
    const Graph& graph() const { return inference.graph(); }
    const Trace& trace() const { return inference.trace(); }
    /// The name of a token id, and of the token at a position.
    std::string word(Index id) const { return source().model.vocabulary.label(id); }
    std::string token_at(Index position) const { return word(inference.ids()[position]); }

    /// The tokens that a call took in.
    std::span<const Index> fed_in(Index call) const {
        return call == 0 ? std::span(request.prompt) : std::span(chosen).subspan(call - 1, 1);
    }
    /// The first call that computes the token at this position.
    Index call_of(Index position) const;
    /// What the model says after this position: the token it chose there or, inside the prompt, its most likely.
    Index answer_after(Index position) const;
    std::optional<Index> right_answer_after(Index position) const;
    /// All that the model's task asks for after the prompt. The model must have a task.
    std::vector<Index> whole_right_answer() const;
    /// The next token's distribution after this position, as sampling_chances() gives it. Only for the thread that
    /// draws.
    std::shared_ptr<const std::vector<float>> chances_after(Index position) const;
    /// The first call that chose an end token, if any did.
    std::optional<Index> ending_call() const;
    /// Why no further token can be decoded; empty if one can.
    std::string why_finished() const;

    template <class Compute>
    auto remember(const std::string& key, const Compute& compute) const {
        return results.remember(key, compute);
    }

    /// What has been worked out about it. Only for the thread that draws.
    mutable ResultCache results;
};
using RunPtr = std::shared_ptr<const Run>;

/// Goes on from `earlier` if that is the same run with fewer calls. Of a run with interventions, only what follows them
/// is computed; the rest is shared with the run without them.
Steps<RunPtr> execute(const Request& request, const Run* earlier = nullptr);

/// The run's weights and tokens under another plan, even where that would choose other tokens.
Steps<Inference> run_with_plan(const Run& run, const Plan& plan);

/// Where the weights come from, in a few words, and whether they still are as they were trained.
struct Provenance {
    std::string label;
    std::string detail;
    bool as_trained = false;
};
Provenance provenance_of(const Run& run);

}  // namespace blockscope
