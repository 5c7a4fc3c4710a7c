#include "engine/text/spelling.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "engine/base/text.h"

namespace blockscope {
namespace {

constexpr bool spells_itself(char32_t code) {
    return (code > 0x20 && code < 0x7F) || (code > 0xA0 && code <= 0xFF && code != 0xAD);
}

/// The other bytes take the characters from U+0100 on, in order.
constexpr std::array<char32_t, 256> byte_alphabet = [] {
    std::array<char32_t, 256> alphabet{};
    char32_t spare = 0x100;
    for (char32_t byte = 0; byte < alphabet.size(); ++byte) alphabet[byte] = spells_itself(byte) ? byte : spare++;
    return alphabet;
}();

bool is_broken(char32_t character, std::size_t length) {
    return character == U'\uFFFD' && length == 1;
}

std::string visible_character(char32_t character) {
    if (character == ' ') return "␣";
    if (character == '\n') return "↵";
    if (character == '\t') return "⇥";
    const std::string_view category = utf8proc_category_string(static_cast<utf8proc_int32_t>(character));
    const bool invisible = category.starts_with('Z') || category == "Cc" || category == "Cf";
    return invisible ? fmt::format("‹U+{:04X}›", static_cast<std::uint32_t>(character)) : to_utf8(character);
}

}  // namespace

std::string spell_byte(unsigned char byte) {
    return to_utf8(byte_alphabet[byte]);
}

std::string spelt_bytes(std::string_view token) {
    std::string bytes;
    for (std::size_t at = 0; at < token.size();) {
        const char32_t character = next_character(token, at);
        const auto found = std::ranges::find(byte_alphabet, character);
        if (found == byte_alphabet.end()) return std::string(token);
        bytes += static_cast<char>(found - byte_alphabet.begin());
    }
    return bytes;
}

std::string without_space_marks(std::string_view token) {
    std::string text;
    while (!token.empty()) {
        const bool is_mark = token.starts_with(space_mark);
        text += is_mark ? ' ' : token.front();
        token.remove_prefix(is_mark ? space_mark.size() : 1);
    }
    return text;
}

std::string byte_token(unsigned char byte) {
    return fmt::format("<0x{:02X}>", byte);
}

std::optional<char> byte_of_token(std::string_view token) {
    if (token.size() != 6 || !token.starts_with("<0x") || !token.ends_with('>')) return std::nullopt;
    unsigned char byte = 0;
    const char* const end = &token.back();
    if (std::from_chars(end - 2, end, byte, 16).ptr != end) return std::nullopt;
    return static_cast<char>(byte);
}

std::string valid_utf8(std::string_view bytes) {
    // Unlike utf8proc, this library counts a character that is cut short as one fault, as tokenizers does.
    using nlohmann::json;
    return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string visible_bytes(std::string_view bytes) {
    std::string text;
    std::vector<std::string> loose;
    const auto show_loose = [&] {
        if (!loose.empty()) text += "‹" + joined(loose, " ") + "›";
        loose.clear();
    };
    for (std::size_t end = 0; end < bytes.size();) {
        const std::size_t first = end;
        const char32_t character = next_character(bytes, end);
        if (is_broken(character, end - first)) {
            loose.push_back(fmt::format("{:02X}", static_cast<unsigned char>(bytes[first])));
        } else {
            show_loose();
            text += visible_character(character);
        }
    }
    show_loose();
    return text;
}

}  // namespace blockscope
