#pragma once

#include <string>

#include "app/course/format/rich_text.h"

namespace blockscope {

// A lesson's text as HTML. Whatever its author wrote stays text.
std::string line_html(const TextLine& line);
std::string text_html(const RichText& text);

}  // namespace blockscope
