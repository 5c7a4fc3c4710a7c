#include "app/session/hub/hash.h"

#include <fmt/core.h>
#include <mbedtls/md.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace blockscope {
namespace {

constexpr std::size_t sha1_digits = 40;
constexpr std::size_t sha256_digits = 64;

}  // namespace

bool is_hub_hash(std::string_view tag) {
    return (tag.size() == sha1_digits || tag.size() == sha256_digits) &&
           tag.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Steps<std::string> hub_hash_like(std::string_view tag, const ByteSource& file) {
    const bool by_git = tag.size() == sha1_digits;
    const mbedtls_md_info_t* kind = mbedtls_md_info_from_type(by_git ? MBEDTLS_MD_SHA1 : MBEDTLS_MD_SHA256);
    mbedtls_md_context_t context;
    mbedtls_md_init(&context);
    const std::unique_ptr<mbedtls_md_context_t, void (*)(mbedtls_md_context_t*)> owner(&context, mbedtls_md_free);
    const auto check = [&](int status) {
        if (status != 0) throw InputError(fmt::format("{} cannot be checked: Mbed TLS gives {}.", file.name, status));
    };
    const auto add = [&](const std::string& bytes) {
        check(mbedtls_md_update(&context, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
    };
    check(mbedtls_md_setup(&context, kind, 0));
    check(mbedtls_md_starts(&context));
    if (by_git) add(fmt::format("blob {}{}", file.size, '\0'));
    constexpr Index piece = 1 << 20;
    for (Index done = 0; done < file.size; done += piece) {
        const Range range{done, std::min(piece, file.size - done)};
        const std::string bytes = co_await file.read_in_steps(range);
        add(bytes);
    }
    std::vector<unsigned char> digest(mbedtls_md_get_size(kind));
    check(mbedtls_md_finish(&context, digest.data()));
    std::string hex;
    for (const unsigned char byte : digest) hex += fmt::format("{:02x}", byte);
    co_return hex;
}

}  // namespace blockscope
