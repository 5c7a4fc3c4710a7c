#pragma once

#include "app/ui/widgets/settings_form.h"

namespace blockscope {

/// Every setting of Compare's B side, in a card. Whatever is chosen is kept, even if B then cannot run.
class BForm {
public:
    void draw(Ui& ui, Rect area);

private:
    void draw_row(Ui& ui, const Setting& setting, const std::string& current, bool differs, float width);

    SettingBoxes boxes_;
};

}  // namespace blockscope
