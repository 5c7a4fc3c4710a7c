#include "app/session/check/check_words.h"

#include <fmt/core.h>

#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

std::string_view mistaken_branches(std::string_view variant) {
    return variant == "attn" ? "attention" : variant == "ffn" ? "the FFN" : "each branch";
}

std::string_view transposed_matrices(std::string_view variant) {
    if (variant == "q") return "The Q matrix is";
    if (variant == "k") return "The K matrix is";
    if (variant == "v") return "The V matrix is";
    if (variant == "o") return "The output matrix is";
    return variant == "qkv" ? "The Q, K and V matrices are" : "Attention's square matrices are";
}

std::string_view fused_family_order(std::string_view family) {
    if (family == "gpt2") return "GPT-2's order (all q, all k, all v)";
    return family == "codegen" ? "CodeGen's order (four shards, each q v k)" : "GPT-NeoX's order (q k v, head by head)";
}

std::string fused_order_sentence(std::string_view variant) {
    if (variant.empty()) return "The fused Q, K and V matrix is split in another family's order.";
    return fmt::format("The fused matrix is stored in {}, but split in {}.",
                       fused_family_order(variant.substr(0, variant.find('-'))),
                       fused_family_order(variant.substr(variant.rfind('-') + 1)));
}

}  // namespace

std::string mistake_sentence(Mistake mistake, std::string_view variant) {
    switch (mistake) {
        case Mistake::None: break;
        case Mistake::NoScale: return "The scores are not divided by the root of the head's width.";
        case Mistake::ScaleByWidth:
            return "The scores are divided by the root of the model's width, not of the head's.";
        case Mistake::NoMask: return "Nothing is masked, so each token also sees the later ones.";
        case Mistake::MaskAfterSoftmax:
            return "Later tokens' shares are set to 0 after softmax, so a row no longer sums to 1.";
        case Mistake::SoftmaxAxis:
            return "Softmax runs over the queries, so each column sums to 1 instead of each row.";
        case Mistake::SplitWithoutTranspose:
            return fmt::format(
                "A view goes straight from [tokens, columns] to [heads, tokens, head width]{}, with no transpose.",
                variant == "split-and-merge" ? " and back" : "");
        case Mistake::MergeWithoutTranspose:
            return "A view goes straight from [heads, tokens, head width] to [tokens, columns], with no transpose.";
        case Mistake::HeadOrder:
            if (variant.empty() || variant == "reversed") return "The heads are concatenated from last to first.";
            return fmt::format("The heads are concatenated in the order {}.", variant);
        case Mistake::WeightTransposed: return fmt::format("{} used transposed.", transposed_matrices(variant));
        case Mistake::NoResidual:
            return fmt::format("The output of {} replaces the stream instead of being added to it.",
                               mistaken_branches(variant));
        case Mistake::NormAfter:
            return fmt::format("The norm of {} comes after the addition to the stream instead of before the branch.",
                               mistaken_branches(variant));
        case Mistake::SerialForParallel:
            return "The block is wired serially: the FFN reads the stream after attention's output is added.";
        case Mistake::ParallelForSerial:
            return fmt::format("The block is wired in parallel{}: the FFN does not see attention's output.",
                               variant == "one-norm" ? ", with one norm" : "");
        case Mistake::FusedOrder: return fused_order_sentence(variant);
        case Mistake::RotaryStyle:
            return "Rotary positions turn the wrong columns together: neighbouring pairs for halves, or the reverse.";
        case Mistake::OneCacheForAllPasses:
            if (variant == "appended")
                return "Every pass appends to the same cache, so a token sees the first pass's keys and values, and "
                       "then the wrong tokens'.";
            return fmt::format("All passes share one cache, which keeps only {} keys and values.",
                               variant == "first"  ? "the first pass's"
                               : variant == "mean" ? "the mean of their"
                                                   : "the last pass's");
    }
    return "";
}

std::string checked_cell_text(const Shape& shape, const Cell& cell) {
    return fmt::format(
        "{}{}, {}", shape.planes.axis == Axis::Head ? fmt::format("head {}, ", cell.plane + 1) : "",
        shape.rows.axis == Axis::Token ? fmt::format("token {}", cell.row + 1) : fmt::format("row {}", cell.row),
        shape.columns.axis == Axis::Key ? fmt::format("key {}", cell.column + 1)
                                        : fmt::format("column {}", cell.column));
}

std::string check_verdict(const TensorCheck& check) {
    const CheckedTensor* first = check.first_difference();
    if (first == nullptr) {
        return fmt::format("{} the scene's, within what {} allows.",
                           check.tensors.size() == 1 ? check.tensors[0].name + " matches"
                                                     : fmt::format("All {} tensors match", check.tensors.size()),
                           name_of(check.precision));
    }
    const Cell& at = first->gap.at;
    return fmt::format("The first tensor that differs is {}. At {}, yours has {} and ours {}.", first->name,
                       checked_cell_text(first->ours.shape, at), number_text(first->theirs.view().at(at)),
                       number_text(first->ours.view().at(at)));
}

std::vector<std::string> diagnosis_sentences(const TensorCheck& check) {
    const CheckedTensor* first = check.first_difference();
    if (first == nullptr) return {};
    std::vector<std::string> sentences;
    for (const Diagnosis& found : check.diagnoses) {
        if (found.mistake == Mistake::None)
            return {"Your numbers are right for this model without the scene's mistake."};
        const std::string_view fed = found.feeding == Feeding::OneCall     ? ", if all the tokens are fed in one call"
                                     : found.feeding == Feeding::OwnTokens ? ", if it decodes its own tokens"
                                                                           : "";
        sentences.push_back(fmt::format("The mistake {} {}gives your numbers{}. {}", name_of(found.mistake),
                                        sentences.empty() ? "" : "also ", fed,
                                        mistake_sentence(found.mistake, found.variant)));
    }
    if (!sentences.empty()) return sentences;
    if (first == check.tensors.data())
        return {"No known mistake gives your numbers. Save earlier tensors too, to see where the difference starts."};
    return {fmt::format("No known mistake gives your numbers. The difference starts after {}, which matches.",
                        (first - 1)->name)};
}

}  // namespace blockscope
