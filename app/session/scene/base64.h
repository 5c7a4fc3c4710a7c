#pragma once

#include <string>
#include <string_view>

namespace blockscope {

std::string to_base64(std::string_view bytes);
/// Throws an InputError if the text is not Base64.
std::string from_base64(std::string_view text);

}  // namespace blockscope
