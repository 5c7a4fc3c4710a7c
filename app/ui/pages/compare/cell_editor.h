#pragma once

#include <string>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// A row of controls that set the inspected number by hand.
class CellEditor {
public:
    void draw(Ui& ui, Rect row);

private:
    void submit(Ui& ui) const;

    std::string typed_;
    bool typing_ = false;
};

}  // namespace blockscope
