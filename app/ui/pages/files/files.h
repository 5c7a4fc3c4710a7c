#pragma once

#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"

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

std::unique_ptr<Panel> scene_menu();
std::unique_ptr<Panel> export_menu();

}  // namespace blockscope
