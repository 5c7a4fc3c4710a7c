#include "app/session/runs/part_traits.h"

#include <stdexcept>

#include "app/session/runs/part_wording.h"

namespace blockscope {

// A part without a row does not compile, whatever the build's warnings are.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"

PartTraits traits_of(Part part, Role role) {
    using Site = PartTraits::Site;
    using Layout = PartTraits::Layout;
    const auto by_role = [role](std::string_view attention, std::string_view ffn, std::string_view both) {
        return role == Role::Attention ? attention : role == Role::Ffn ? ffn : both;
    };
    switch (part) {
        case Part::Weight:
            return {.title = wording::weight_title,
                    .sentence = "Weights are stored in the model and are the same for every prompt.",
                    .depth = 0};
        case Part::ArrangedWeight:
            return {.title = wording::weight_title,
                    .sentence = "Stored weights, cut or joined for this arrangement of the work.",
                    .depth = 10,
                    .weights = "Zeros"};
        case Part::Tokens:
            return {
                .title = "Token ids", .sentence = wording::tokens_sentence, .depth = 20, .layout = Layout::TokenIds};
        case Part::TokenEmbedding:
            return {.title = wording::token_embedding_title,
                    .sentence = "Each token's id picks a row of the embedding table.",
                    .depth = 30,
                    .weights = "Embedding table"};
        case Part::PositionEmbedding:
            return {.title = "Position vector",
                    .sentence = "Each token's position picks a row of the position table.",
                    .depth = 40,
                    .weights = "Position table"};
        case Part::EmbeddingScale:
            return {.title = "Scaled embedding",
                    .sentence = "This model multiplies each token's vector by a fixed number.",
                    .depth = 35};
        case Part::AdapterInput:
            return {.title = "Stream and input",
                    .sentence = "The stream and what first entered the loop are laid side by side.",
                    .depth = 54};
        case Part::Adapter:
            return {
                .title = "Adapter",
                .sentence =
                    "The adapter takes that double width back to the stream's, so every pass is reminded of the input.",
                .depth = 56,
                .weights = "Adapter"};
        case Part::Embedding:
            return {.title = "Embedding",
                    .sentence = "Token and position vectors are added: the residual stream begins.",
                    .depth = 50};
        case Part::BranchNorm:
            return {.title = wording::branch_norm_title,
                    .sentence = wording::branch_norm_sentence,
                    .depth = 60,
                    .weights = "Norm",
                    .site = Site::BranchInput,
                    .heads_view = HeadsView::Matrices,
                    .schedule_names = {"Norm"}};
        case Part::Fused:
            return {.title = "Fused matmul",
                    .sentence = wording::fused_sentence,
                    .depth = 70,
                    .weights = "Fused",
                    .site = Site::BranchInput,
                    .heads_view = HeadsView::Matrices,
                    .private_to_device = true,
                    .strip_names = {by_role("Fused", "Fused matmul", "Fused matmul"), "Fused",
                                    by_role("Q, K, V", "Fused", "Fused"), by_role("QKV", "In", "Fused")},
                    .schedule_names = {by_role("Q, K, V", "FFN in", "Q, K, V, FFN up"), "Fused"}};
        case Part::Query:
            return {.title = "Queries",
                    .sentence = wording::query_sentence,
                    .depth = 80,
                    .weights = "Q",
                    .matrix = {"q", "queries"},
                    .site = Site::Head,
                    .lane = 0,
                    .group = &flow_group::qkv,
                    .stands_for_group = true,
                    .heads_view = HeadsView::Matrices,
                    .layout = Layout::HeadsSideBySide,
                    .strip_names = {"Queries", "Q", "Q, K, V", "QKV"}};
        case Part::Key:
            return {.title = "Keys",
                    .sentence = wording::key_sentence,
                    .depth = 90,
                    .weights = "K",
                    .matrix = {"k", "keys", 0.52F},
                    .site = Site::Head,
                    .lane = 1,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Matrices,
                    .layout = Layout::HeadsSideBySide,
                    .strip_names = {"Keys", "K", "Q, K, V", "QKV"}};
        case Part::Value:
            return {.title = "Values",
                    .sentence = wording::value_sentence,
                    .depth = 100,
                    .weights = "V",
                    .matrix = {"v", "values", 0.22F},
                    .site = Site::Head,
                    .lane = 2,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Matrices,
                    .layout = Layout::HeadsSideBySide,
                    .strip_names = {"Values", "V", "Q, K, V", "QKV"}};
        case Part::QueryLatent:
            return {.title = "Query latent",
                    .sentence = "The input is squeezed into a short vector, from which the queries are made.",
                    .depth = 72,
                    .weights = "Query latent",
                    .site = Site::Head,
                    .lane = 0.5F,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::KvLatent:
            return {.title = "Latent",
                    .sentence =
                        "The input is squeezed into one short vector, the latent, which stands for every head's key "
                        "and value.",
                    .depth = 74,
                    .weights = "Latent",
                    .site = Site::Head,
                    .lane = 3,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::LatentNorm:
            return {.title = "Latent norm",
                    .sentence = "A norm rescales the latent.",
                    .depth = 76,
                    .weights = "Latent norm",
                    .site = Site::Head,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .carries_matrix = true};
        case Part::ContentQuery:
            return {.title = "Queries",
                    .sentence = "These columns of the queries say what each token looks for. They are not rotated.",
                    .depth = 82,
                    .weights = "Q",
                    .matrix = {.noun = "queries"},
                    .site = Site::Head,
                    .lane = 0,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::PositionQuery:
            return {.title = "Position queries",
                    .sentence = "These columns of the queries will carry the position.",
                    .depth = 84,
                    .weights = "Position Q",
                    .matrix = {.noun = "position queries"},
                    .site = Site::Head,
                    .lane = 1,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::PositionKey:
            return {.title = "Position key",
                    .sentence = "A few columns of key will carry the position. All heads share them.",
                    .depth = 92,
                    .weights = "Position K",
                    .matrix = {.noun = "position keys"},
                    .site = Site::Head,
                    .lane = 2,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::Absorb:
            return {.title = "Q in the latent",
                    .sentence =
                        "Each head's key matrix is applied to its query, so that the query can be scored against the "
                        "latents themselves.",
                    .depth = 122,
                    .weights = "K up",
                    .site = Site::Head,
                    .lane = 0,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead};
        case Part::JoinedQuery:
            return {.title = "Whole queries",
                    .sentence = "A query's two parts are laid side by side.",
                    .depth = 124,
                    .site = Site::Head,
                    .lane = 0.5F,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead};
        case Part::LatentEntry:
            return {.title = "Cache entry",
                    .sentence =
                        "The latent and the position key are laid side by side. Nothing else is cached for a token.",
                    .depth = 126,
                    .weights = "Latent",
                    .matrix = {.noun = "latents"},
                    .site = Site::Head,
                    .lane = 2.5F,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::CachedLatents:
            return {.title = "Cached latents",
                    .sentence = "The latents are cut out of the cache, to be mixed in place of values.",
                    .depth = 132,
                    .site = Site::Head,
                    .lane = 3,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices};
        case Part::Expand:
            return {.title = "Head outputs",
                    .sentence = "Each head's value matrix turns its mix of latents into its output.",
                    .depth = 165,
                    .weights = "V up",
                    .site = Site::Head,
                    .lane = 1,
                    .group = &flow_group::mix,
                    .heads_view = HeadsView::Output,
                    .layout = Layout::PlanePerHead};
        case Part::QueryKeyNorm:
            return {.title = wording::query_key_norm_title,
                    .sentence = wording::query_key_norm_sentence,
                    .depth = 115,
                    .weights = "Q or K norm",
                    .site = Site::Head,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead,
                    .carries_matrix = true,
                    .strip_names = {"Norm", "Norm", "Heads", "Heads"},
                    .schedule_names = {"Norm"}};
        case Part::Split:
            return {.title = wording::split_title,
                    .sentence = wording::split_sentence,
                    .depth = 110,
                    .site = Site::Head,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead,
                    .carries_matrix = true,
                    .strip_names = {"By head", "Split", "Heads", "Heads"}};
        case Part::Rotate:
            return {.title = wording::rotate_title,
                    .sentence = wording::rotate_sentence,
                    .depth = 120,
                    .site = Site::Head,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead,
                    .carries_matrix = true,
                    .strip_names = {"Rotate", "Rotate", "Heads", "Heads"},
                    .schedule_names = {"Rotate", "Rot."}};
        case Part::CacheWrite:
            return {.title = wording::cache_write_title,
                    .sentence = wording::cache_write_sentence,
                    .depth = 130,
                    .site = Site::Head,
                    .group = &flow_group::qkv,
                    .heads_view = HeadsView::Slices,
                    .layout = Layout::PlanePerHead,
                    .carries_matrix = true,
                    .strip_names = {"Cache", "Cache", "Heads", "Heads"},
                    .schedule_names = {"Cache"}};
        case Part::Scores:
            return {.title = "Scores",
                    .sentence = wording::scores_sentence,
                    .depth = 140,
                    .site = Site::Head,
                    .lane = 0.5F,
                    .group = &flow_group::scores,
                    .heads_view = HeadsView::Scores,
                    .layout = Layout::PlanePerHead,
                    .strip_names = {"Scores", "Scores", "Heads", "Heads"},
                    .schedule_names = {"Scores"}};
        case Part::Pattern:
            return {.title = "Attention weights",
                    .sentence = wording::pattern_sentence,
                    .depth = 150,
                    .weights = "Sinks'",
                    .site = Site::Head,
                    .lane = 0.5F,
                    .group = &flow_group::mix,
                    .layout = Layout::PlanePerHead,
                    .holds_shares = true,
                    .strip_names = {"Pattern", "Pattern", "Heads", "Heads"},
                    .schedule_names = {"Softmax", "Soft."}};
        case Part::Mix:
            return {.title = wording::mix_title,
                    .sentence = wording::mix_sentence,
                    .depth = 160,
                    .site = Site::Head,
                    .lane = 1,
                    .group = &flow_group::mix,
                    .heads_view = HeadsView::Output,
                    .layout = Layout::PlanePerHead,
                    .strip_names = {"Head outputs", "Mix", "Heads", "Heads"},
                    .schedule_names = {"Mix"}};
        case Part::MuteHead:
            return {.title = "Head muted",
                    .sentence = "A muted head's output is replaced by zeros.",
                    .depth = 170,
                    .site = Site::Head,
                    .lane = 1,
                    .group = &flow_group::mix,
                    .heads_view = HeadsView::Output,
                    .layout = Layout::PlanePerHead,
                    .mutes = true,
                    .strip_names = {"Mute", "Mute", "Heads", "Heads"}};
        case Part::Gather:
            return {.title = "Concatenated",
                    .sentence = "The heads' outputs are laid side by side, in head order.",
                    .depth = 180,
                    .site = Site::JoinedHeads,
                    .group = &flow_group::mix,
                    .stands_for_group = true,
                    .heads_view = HeadsView::Gather,
                    .layout = Layout::HeadsSideBySide,
                    .strip_names = {"Gather", "Join", "Heads", "Heads"}};
        case Part::Pool:
            return {.title = wording::pool_title,
                    .sentence = "The heads' outputs are pooled into one head's width. The model does not use this.",
                    .depth = 190,
                    .site = Site::JoinedHeads,
                    .layout = Layout::PooledHeads,
                    .strip_names = {"Gather", "Join", "Heads", "Heads"}};
        case Part::AttentionOut:
            return {.title = "Attention out",
                    .sentence = wording::attention_out_sentence,
                    .depth = 200,
                    .weights = "Output",
                    .site = Site::JoinedHeads,
                    .group = &flow_group::attention_out,
                    .heads_view = HeadsView::Gather,
                    .private_to_device = true,
                    .strip_names = {"Attention out", "Out", "Out", "Out"},
                    .schedule_names = {"Out"}};
        case Part::FfnGate:
            return {.title = "FFN gate",
                    .sentence = wording::ffn_input_sentence,
                    .depth = 210,
                    .weights = "FFN gate",
                    .matrix = {"g", "gate", 0.45F},
                    .site = Site::Ffn,
                    .group = &flow_group::ffn_in,
                    .layout = Layout::FfnColumns,
                    .strip_names = {"FFN gate", "Gate", "Gate", "In"}};
        case Part::FfnUp:
            return {.title = "FFN up",
                    .sentence = wording::ffn_input_sentence,
                    .depth = 220,
                    .weights = "FFN up",
                    .matrix = {"f", "hidden"},
                    .site = Site::Ffn,
                    .lane = 1,
                    .group = &flow_group::ffn_in,
                    .stands_for_group = true,
                    .layout = Layout::FfnColumns,
                    .strip_names = {"FFN up", "Up", "Up", "In"},
                    .schedule_names = {"FFN up", "Up"}};
        case Part::Activation:
            return {.title = wording::activation_title,
                    .sentence = wording::activation_sentence,
                    .depth = 230,
                    .site = Site::Ffn,
                    .group = &flow_group::ffn_activation,
                    .layout = Layout::FfnColumns,
                    .strip_names = {"Activation", "Activation", "Act.", "Act."},
                    .schedule_names = {"GELU"}};
        case Part::Gating:
            return {.title = "Gate × up",
                    .sentence = "The gate scales each hidden column.",
                    .depth = 240,
                    .site = Site::Ffn,
                    .lane = 0.5F,
                    .group = &flow_group::ffn_activation,
                    .stands_for_group = true,
                    .layout = Layout::FfnColumns,
                    .strip_names = {"Gating", "×", "×", "Act."}};
        case Part::FfnDown:
            return {.title = "FFN down",
                    .sentence = wording::ffn_down_sentence,
                    .depth = 250,
                    .weights = "FFN down",
                    .site = Site::Ffn,
                    .lane = 0.5F,
                    .group = &flow_group::ffn_down,
                    .private_to_device = true,
                    .strip_names = {"FFN down", "Down", "Down", "Down"},
                    .schedule_names = {"FFN down", "Down"}};
        case Part::Router:
            return {.title = "Router",
                    .sentence = "The router gives each token a number for every expert.",
                    .depth = 201,
                    .weights = "Router",
                    .site = Site::Ffn,
                    .lane = 0,
                    .group = &flow_group::router};
        case Part::RouterScores:
            return {.title = "Expert scores",
                    .sentence = wording::router_scores_sentence,
                    .depth = 202,
                    .site = Site::Ffn,
                    .lane = 0,
                    .group = &flow_group::router};
        case Part::Choice:
            return {.title = "Chosen experts",
                    .sentence = "Each token takes its best experts. The others do no work for it.",
                    .depth = 203,
                    .weights = "Choice",
                    .site = Site::Ffn,
                    .lane = 0,
                    .group = &flow_group::router};
        case Part::ExpertShares:
            return {.title = "Expert shares",
                    .sentence = "Each chosen expert's score becomes its share of the token's output.",
                    .depth = 204,
                    .site = Site::Ffn,
                    .lane = 0,
                    .group = &flow_group::router,
                    .stands_for_group = true};
        case Part::ExpertGate:
            return {.title = "Experts' gates",
                    .sentence = wording::expert_input_sentence,
                    .depth = 211,
                    .weights = "Expert gate",
                    .site = Site::Ffn,
                    .lane = 1,
                    .group = &flow_group::experts};
        case Part::ExpertUp:
            return {.title = "Experts up",
                    .sentence = wording::expert_input_sentence,
                    .depth = 221,
                    .weights = "Expert up",
                    .site = Site::Ffn,
                    .lane = 2,
                    .group = &flow_group::experts};
        case Part::ExpertActivation:
            return {.title = wording::activation_title,
                    .sentence = wording::activation_sentence,
                    .depth = 231,
                    .site = Site::Ffn,
                    .lane = 1,
                    .group = &flow_group::experts};
        case Part::ExpertGating:
            return {.title = "Gate × up",
                    .sentence = "The gate scales each hidden column.",
                    .depth = 241,
                    .site = Site::Ffn,
                    .lane = 1.5F,
                    .group = &flow_group::experts};
        case Part::ExpertDown:
            return {.title = "Experts down",
                    .sentence = "Each chosen expert maps its hidden columns back to the stream's width.",
                    .depth = 251,
                    .weights = "Expert down",
                    .site = Site::Ffn,
                    .lane = 1.5F,
                    .group = &flow_group::experts,
                    .stands_for_group = true};
        case Part::Combine:
            return {.title = "Weighted sum",
                    .sentence = "The chosen experts' outputs are added up, each times its share.",
                    .depth = 255,
                    .site = Site::Ffn,
                    .lane = 1.5F};
        case Part::JoinedBranches:
            return {.title = "Both branches",
                    .sentence = "The heads' outputs and the FFN's hidden columns are laid side by side.",
                    .depth = 256,
                    .group = &flow_group::fused_out,
                    .private_to_device = true,
                    .strip_names = {"Both branches", "Join", "Out", "Out"}};
        case Part::FusedOut:
            return {.title = "Fused output",
                    .sentence =
                        "One matmul does the work of attention's output matrix and the FFN's, and adds their results.",
                    .depth = 257,
                    .weights = "Fused output",
                    .group = &flow_group::fused_out,
                    .stands_for_group = true,
                    .private_to_device = true,
                    .strip_names = {"Fused output", "Out", "Out", "Out"},
                    .schedule_names = {"Out, FFN down", "Out"}};
        case Part::BranchShare:
            return {.title = "One branch's part",
                    .sentence = "What this branch adds within the fused matmul, worked out to be looked at.",
                    .depth = 258,
                    .private_to_device = true};
        case Part::LocalSum:
            return {.title = wording::local_sum_title,
                    .sentence = "The device adds its two partial sums, so that one all-reduce can carry both.",
                    .depth = 260,
                    .private_to_device = true,
                    .schedule_names = {"Add"}};
        case Part::AllReduce:
            return {.title = "All-reduce",
                    .sentence = "The devices exchange their partial sums, and each ends up with the total.",
                    .depth = 270,
                    .schedule_names = {"All-reduce"}};
        case Part::Bias:
            return {.title = "Plus bias",
                    .sentence = "The bias is added once, after the all-reduce.",
                    .depth = 280,
                    .schedule_names = {"Bias"}};
        case Part::OutNorm:
            return {.title = "Sandwich norm",
                    .sentence = wording::out_norm_sentence,
                    .depth = 290,
                    .weights = "Sandwich norm"};
        case Part::Mute:
            return {.title = "Muted",
                    .sentence = wording::mute_sentence,
                    .depth = 300,
                    .private_to_device = true,
                    .mutes = true,
                    .strip_names = {"Muted", "Mute", "Mute", "0"}};
        case Part::BranchTotal:
            return {
                .title = wording::branch_total_title,
                .sentence = "This branch's parts put together, to be looked at; the model itself never needs this sum.",
                .depth = 310};
        case Part::ResidualAdd:
            return {
                .title = "Stream", .sentence = wording::residual_add_sentence, .depth = 320, .schedule_names = {"Add"}};
        case Part::LateNorm:
            return {
                .title = wording::branch_norm_title,
                .sentence =
                    "Mistake: the norm rescales the stream itself after the addition, not a copy before the branch.",
                .depth = 325,
                .weights = "Norm",
                .strip_names = {"Norm", "Norm", "Norm", "Norm"},
                .schedule_names = {"Norm"}};
        case Part::PassNorm:
            return {.title = "Pass norm",
                    .sentence = "The stream itself is normalised, and goes round through the same weights again.",
                    .depth = 330};
        case Part::ExitGate:
            return {.title = wording::exit_gate_title,
                    .sentence = "The exit gate scores stopping here; the last pass is used whatever it says.",
                    .depth = 340,
                    .weights = "Exit gate"};
        case Part::FinalNorm:
            return {.title = "Final norm",
                    .sentence = "The final norm rescales the stream for the output head.",
                    .depth = 350,
                    .weights = "Final norm"};
        case Part::Logits:
            return {.title = "Logits",
                    .sentence = "The output head gives every token of the vocabulary a score: its logit.",
                    .depth = 360,
                    .weights = "Output head",
                    .layout = Layout::TokenIds};
        case Part::LogitScale:
            return {.title = wording::logit_scale_title,
                    .sentence = wording::logit_scale_sentence,
                    .depth = 365,
                    .layout = Layout::TokenIds};
        case Part::Probabilities:
            return {.title = "Probabilities",
                    .sentence = wording::probabilities_sentence,
                    .depth = 370,
                    .layout = Layout::TokenIds,
                    .holds_shares = true};
        case Part::CacheKeep:
            return {.title = wording::cache_keep_title,
                    .sentence = wording::cache_keep_sentence,
                    .depth = 380,
                    .layout = Layout::PlanePerHead,
                    .carries_matrix = true};
        case Part::NextChance:
            return {.title = "Right token's probability",
                    .sentence =
                        "At each token, the probability that the model gave to what really comes next is picked out.",
                    .depth = 400,
                    .layout = Layout::TokenIds,
                    .holds_shares = true};
        case Part::TokenLoss:
            return {
                .title = "Loss per token",
                .sentence = "A token's loss is minus the logarithm of that probability: the less expected, the larger.",
                .depth = 410,
                .layout = Layout::TokenIds};
        case Part::Loss:
            return {.title = "Loss",
                    .sentence = "The loss is the mean over the tokens. Learning changes the weights to lower it.",
                    .depth = 420,
                    .layout = Layout::TokenIds};
        case Part::Gradient:
            return {.title = wording::gradient_title, .sentence = wording::gradient_sentence, .depth = 430};
        case Part::GradientSum:
            return {.title = wording::gradient_title, .sentence = wording::gradient_sum_sentence, .depth = 430};
        case Part::Update: return {.title = wording::update_title, .sentence = wording::update_sentence, .depth = 440};
    }
    throw std::logic_error("A node's part is none of Part's values.");
}

#pragma GCC diagnostic pop

std::string group_title(const FlowGroup& group, const Spec& spec) {
    if (&group == &flow_group::qkv && spec.has_latent()) return "Q, latent";
    if (&group == &flow_group::ffn_activation && spec.activation == Activation::GeGlu) return "GELU × up";
    return std::string(group.title);
}

}  // namespace blockscope
