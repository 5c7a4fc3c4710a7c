#pragma once

#include <array>
#include <string_view>

#include "app/draw/canvas/geometry.h"
#include "app/session/settings/view_settings.h"
#include "engine/graph/graph.h"

namespace blockscope {

/// One colour per idea. The hues are from the Okabe–Ito set, which colour-blind readers can tell apart.
struct Palette {
    Colour page;
    Colour card;
    /// Quiet backgrounds, and cells that are not computed yet.
    Colour well;
    Colour rule;
    Colour ink;
    Colour soft_ink;
    Colour faint_ink;

    Colour stream;
    Colour norm;
    Colour attention;
    Colour ffn;
    Colour link;
    Colour good;
    Colour bad;
    Colour warning;
    std::array<Colour, 8> heads;
    /// From the most negative value through zero to the most positive.
    std::array<Colour, 5> ramp;

    Colour role(Role of) const;
    /// Weights are in ink, and the rest in their role's colour.
    Colour of(const Node& node) const { return node.is_weight() ? ink : role(node.role); }
    Colour head(Index number) const { return heads.at(number % heads.size()); }
    /// `share` runs from −1 to 1.
    Colour value(float share) const;
    /// A pale wash of a colour, for backgrounds.
    Colour tint(Colour colour, float strength = 0.12F) const { return blend(card, colour, strength); }
    /// Black or white, whichever reads better on this.
    static Colour ink_on(Colour background);
};

const Palette& palette_of(Theme theme);

}  // namespace blockscope
