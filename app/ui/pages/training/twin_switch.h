#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// What the Serial, Parallel and Loops controls do: they open the twin that was trained for the new wiring, if there is
/// one, and say so.
class TwinSwitch {
public:
    /// `change` sets the block or the loops.
    void rewire(Ui& ui, const Change& change);
    /// Every frame, before any rewire().
    void post_notice(Ui& ui);

private:
    /// The last switch, while its notice stands.
    ModelPtr left_;
    ModelPtr twin_;
    /// The model whose weights the user has chosen to keep, until it runs as trained again or another is opened.
    std::string kept_;
};

}  // namespace blockscope
