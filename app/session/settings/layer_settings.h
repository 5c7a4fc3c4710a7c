#pragma once

#include "app/session/settings/setup_field.h"

/// Layers that differ from the rest, latent attention and experts.
namespace blockscope::setting {

inline constexpr SetupLayers<Rewiring> parallel_layers{
    {Group::Wiring, "parallel_layers", "Parallel layers",
     "Layers of a serial model that are made parallel, and keep both norms: 3, or 2,5-7."},
    &Rewiring::parallel};
inline constexpr SetupLayers<Rewiring> serial_layers{
    {Group::Wiring, "serial_layers", "Serial layers", "Layers of a parallel model that are made serial."},
    &Rewiring::serial};
inline constexpr SetupLayers<Rewiring> twice_layers{
    {Group::Wiring, "twice_layers", "Layers run twice",
     "Layers that run twice. A range runs twice as a whole: 2-3 runs 2, 3, 2, 3."},
    &Rewiring::twice};
inline constexpr SetupLayers<Rewiring> skipped_layers{
    {Group::Wiring, "skipped_layers", "Skipped layers",
     "Layers that are left out. The stream goes past them unchanged."},
    &Rewiring::skipped};
inline constexpr SetupLayers<Spec> full_layers{{Group::Shape, "full_layers", "Layers with no window",
                                                "Layers that see all earlier tokens, whatever the window is."},
                                               &Spec::full_layers};
inline constexpr SetupLayers<Spec> dense_layers{
    {Group::Shape, "dense_layers", "Layers with no experts", "Layers that keep one ordinary FFN."},
    &Spec::dense_layers};

inline constexpr SetupField latent_rank{
    Group::Shape,
    "latent_rank",
    "Latent width",
    &Latent::rank,
    "Above 0, attention caches one vector of this many columns for each token, in place of every head's K and V.",
    0};
inline constexpr SetupField latent_query_rank{
    Group::Shape,
    "latent_query_rank",
    "Query latent width",
    &Latent::query_rank,
    "Above 0, latent attention also makes its queries through a vector of this many columns.",
    0};
inline constexpr SetupField latent_rotary_width{
    Group::Shape,
    "latent_rotary_width",
    "Latent position width",
    &Latent::rotary_width,
    "The further columns of a query and a key that carry the position in latent attention.",
    2};
inline constexpr SetupField experts{Group::Shape,
                                    "experts",
                                    "Experts",
                                    &Experts::count,
                                    "Above 0, each FFN is this many FFNs, and a router picks a few for each token.",
                                    0};
inline constexpr SetupField chosen_experts{Group::Shape, "chosen_experts", "Experts per token", &Experts::chosen,
                                           "How many experts the router picks for each token."};
inline constexpr SetupField shared_experts{
    Group::Shape, "shared_experts", "Shared experts", &Experts::shared, "Further experts, which every token uses.", 0};
inline constexpr SetupField expert_width{Group::Shape,
                                         "expert_width",
                                         "Expert width",
                                         &Experts::width,
                                         "Columns of each expert's hidden layer; 0 for the FFN width.",
                                         0};

inline constexpr Declared<std::string_view> marked_layers{
    Group::Cursor, "marked_layers", "Marked layers",
    "The range of layers that the Rewire panel's buttons act on, such as 4-6."};

}  // namespace blockscope::setting
