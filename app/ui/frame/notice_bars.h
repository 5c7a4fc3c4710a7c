#pragma once

#include "app/ui/frame/ui.h"

namespace blockscope {

/// The notices, under the top bars. Nothing moves under the pointer for them: while it is over the page, a new one lies
/// on the page's top edge, and one that goes leaves its room empty.
class NoticeBars {
public:
    /// Takes their room off the top of `window`.
    void cut_room(Ui& ui, Rect& window);
    /// Call it after the page is drawn.
    void draw(Ui& ui);

private:
    Rect top_;
    std::size_t rows_ = 0;
    /// The page and the lesson's step, and until when they are new. A new one is laid out afresh anyway.
    std::string place_;
    double settled_at_ = 0;
};

}  // namespace blockscope
