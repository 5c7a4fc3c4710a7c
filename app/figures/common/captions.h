#pragma once

#include <functional>
#include <string>

#include "app/draw/canvas/canvas.h"
#include "app/session/runs/focus.h"

namespace blockscope {

/// The chosen token: “because”
std::string quoted_token(const View& view);

// Subtitles.
std::function<std::string(const View&)> fixed_subtitle(std::string text);
std::string wiring_subtitle(const View& view);
/// "after “because”"
std::string after_token(const View& view);
/// "layer 2 · token 3 (because)", and that with " · head 1".
std::string block_and_token(const View& view);
std::string block_token_and_head(const View& view);

/// The sentence that says what the picture shows, over the method unless the figure is plain. They keep their room
/// whatever they say, so the picture stays put.
void cut_caption(Canvas& canvas, Rect& area, const std::string& finding, const std::string& method);
/// In place of a result that is not there. With no `problem`, it is on its way.
float draw_missing(Canvas& canvas, Rect area, const std::string& problem);

}  // namespace blockscope
