#include "app/session/analyses/pass_answers.h"

#include "engine/interpret/logit_lens.h"

namespace blockscope {

Steps<std::vector<PassAnswer>> pass_answers(const Run& run, Index call, Index row) {
    const CallRecord& record = run.graph().calls[call];
    const std::vector<NodeId> streams = early_pass_ends(record);
    const Tensor early = co_await logit_lens(run.graph(), run.trace(), streams, row);
    std::vector<PassAnswer> answers(run.spec().loops);
    for (Index pass = 0; pass < std::ssize(answers); ++pass) {
        const bool last = pass == std::ssize(streams);
        const std::span<const float> logits = last ? run.trace()[record.logits].row(row) : early.view().row(pass);
        PassAnswer& answer = answers[pass];
        answer.node = last ? record.probabilities : streams[pass];
        answer.token = choose_token(logits, {}, 0);
        answer.chance = sampling_chances(logits, run.request.setup.sampling)[answer.token];
        if (pass < std::ssize(record.exit_scores)) answer.exit_score = record.exit_scores[pass];
    }
    co_return answers;
}

}  // namespace blockscope
