#include "app/platform/system_fonts.h"

namespace blockscope {

std::optional<DrawnCharacter> draw_with_system_font(char32_t /*character*/, bool /*bold*/, float /*pixels*/) {
    return std::nullopt;
}

}  // namespace blockscope
