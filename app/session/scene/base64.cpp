#include "app/session/scene/base64.h"

#include <mbedtls/base64.h>

#include "engine/base/error.h"

namespace blockscope {
namespace {

/// `room` is enough for the result and a closing zero.
template <class Convert>
std::string converted_base64(const Convert& convert, std::string_view from, std::size_t room) {
    std::string to(room, '\0');
    std::size_t size = 0;
    if (convert(reinterpret_cast<unsigned char*>(to.data()), to.size(), &size,
                reinterpret_cast<const unsigned char*>(from.data()), from.size()) != 0)
        throw InputError("Some data that should be in Base64 is not.");
    to.resize(size);
    return to;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
    return converted_base64(mbedtls_base64_encode, bytes, bytes.size() / 3 * 4 + 5);
}

std::string from_base64(std::string_view text) {
    return converted_base64(mbedtls_base64_decode, text, text.size() + 1);
}

}  // namespace blockscope
