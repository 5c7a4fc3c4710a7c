#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace blockscope {

// Byte-level tokenizers spell each of the 256 bytes as one printable character: a space is "Ġ", a line feed "Ċ".

std::string spell_byte(unsigned char byte);
/// The bytes that a token spells; the token itself if it uses other characters.
std::string spelt_bytes(std::string_view token);

// Those that come from SentencePiece spell text as it is, but for a mark in place of a space. A character that has no
// token falls back on tokens for its bytes, such as "<0x0A>".

constexpr std::string_view space_mark = "▁";

std::string without_space_marks(std::string_view token);
std::string byte_token(unsigned char byte);
/// Nothing for any other token.
std::optional<char> byte_of_token(std::string_view token);

/// Each broken character becomes U+FFFD.
std::string valid_utf8(std::string_view bytes);
/// Valid UTF-8 in which nothing is invisible: "␣the", "↵", "‹U+00A0›", and "‹E2 82›" for part of a character.
std::string visible_bytes(std::string_view bytes);

}  // namespace blockscope
