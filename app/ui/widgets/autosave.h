#pragma once

#include <optional>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// Times the saving of something that changes with every key: a moment after its first unsaved change.
class Autosave {
public:
    /// Call it every frame. Says whether to save now.
    bool due(Ui& ui, bool unsaved);

private:
    std::optional<double> at_;
};

/// False in a frame that brings typing, which a replaced text would lose; another frame is then asked for.
bool may_replace_texts(Ui& ui);

}  // namespace blockscope
