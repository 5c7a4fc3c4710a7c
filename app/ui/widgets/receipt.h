#pragma once

#include <string>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// Says for a few seconds that something was done.
class Receipt {
public:
    void say(Ui& ui, std::string text);
    void show(Ui& ui);

private:
    std::string text_;
    double until_ = 0;
};

}  // namespace blockscope
