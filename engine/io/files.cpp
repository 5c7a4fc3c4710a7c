#include "engine/io/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "engine/base/text.h"
#include "engine/io/platform.h"

namespace blockscope {
namespace {

using namespace std::string_view_literals;

enum class ByteOrder { Little, Big };

/// Without a mark, UTF-16 shows in its zero bytes: every ASCII character has one, always on the same side.
std::optional<ByteOrder> utf16_order(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return ByteOrder::Little;
    if (bytes.starts_with("\xFE\xFF")) return ByteOrder::Big;
    Index even_zeros = 0;
    Index odd_zeros = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        if (bytes[at] == '\0') ++(at % 2 == 0 ? even_zeros : odd_zeros);
    }
    if (std::abs(even_zeros - odd_zeros) * 16 <= std::ssize(bytes)) return std::nullopt;
    return odd_zeros > even_zeros ? ByteOrder::Little : ByteOrder::Big;
}

std::optional<std::string> from_utf16(std::string_view bytes, ByteOrder order) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    const auto unit = [&](std::size_t at) -> char32_t {
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return order == ByteOrder::Little ? first | second << 8U : first << 8U | second;
    };
    const auto is_high = [](char32_t half) { return half >= 0xD800 && half < 0xDC00; };
    const auto is_low = [](char32_t half) { return half >= 0xDC00 && half < 0xE000; };
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        char32_t character = unit(at);
        if (is_high(character) && at + 2 < bytes.size() && is_low(unit(at + 2))) {
            at += 2;
            character = 0x10000 + ((character - 0xD800) << 10U) + (unit(at) - 0xDC00);
        }
        if (is_high(character) || is_low(character)) return std::nullopt;
        text += to_utf8(character);
    }
    return text;
}

struct Utf8Survey {
    std::optional<std::size_t> first_broken_byte;
    Index whole_sequences = 0;
    Index broken_bytes = 0;
};

Utf8Survey survey_utf8(std::string_view bytes) {
    Utf8Survey survey;
    for (std::size_t end = 0; end < bytes.size();) {
        const std::size_t first = end;
        const char32_t character = next_character(bytes, end);
        if (end - first > 1) {
            ++survey.whole_sequences;
        } else if (character == U'\uFFFD' && survey.broken_bytes++ == 0) {
            survey.first_broken_byte = first;
        }
    }
    return survey;
}

std::string from_windows_1252(std::string_view bytes) {
    // The code page differs from Unicode's first 256 characters only in 0x80 to 0x9F, five of which are unassigned.
    constexpr std::u32string_view from_0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
    static_assert(from_0x80.size() == 32);
    std::string text;
    for (const char letter : bytes) {
        const char32_t code = static_cast<unsigned char>(letter);
        text += to_utf8(code >= 0x80 && code < 0xA0 ? from_0x80[code - 0x80] : code);
    }
    return text;
}

bool is_binary(std::string_view text) {
    const auto is_control = [](unsigned char code) { return code < 0x20 && (code < '\t' || code > '\r'); };
    // A stray escape or end-of-file mark is still text; compressed data is about a tenth control characters.
    return text.find('\0') != std::string_view::npos ||
           std::count_if(text.begin(), text.end(), is_control) > 1 + std::ssize(text) / 50;
}

std::string with_line_feeds(std::string_view text) {
    std::string plain;
    plain.reserve(text.size());
    char previous = '\0';
    for (const char letter : text) {
        if (letter != '\n' || previous != '\r') plain += letter == '\r' ? '\n' : letter;
        previous = letter;
    }
    return plain;
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
    if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
        throw InputError(fmt::format("{} is saved as UTF-32. Save it as UTF-8.", name));
    }
    if (bytes.starts_with("PK\x03\x04")) {
        throw InputError(fmt::format(
            "{} is not a text file, but a zip archive or an office document. Unpack it, or save it as plain text.",
            name));
    }
    const std::optional<ByteOrder> order = utf16_order(bytes);
    const std::optional<std::string> narrow = order ? from_utf16(bytes, *order) : std::string(bytes);
    if (!narrow || is_binary(*narrow)) {
        throw InputError(fmt::format("{} is not a text file. Save it as plain text in UTF-8.", name));
    }
    std::string text = with_line_feeds(*narrow);
    if (const Utf8Survey survey = survey_utf8(text); survey.first_broken_byte) {
        // Mostly sound UTF-8 is damaged UTF-8: a guess at a code page would garble all the rest of it.
        if (survey.whole_sequences >= survey.broken_bytes || text.starts_with("\uFEFF")) {
            const Index line = 1 + std::count(text.data(), text.data() + *survey.first_broken_byte, '\n');
            throw InputError(fmt::format("{}, line {}: a character is not valid UTF-8. Retype it.", name, line));
        }
        text = from_windows_1252(text);
    }
    constexpr std::string_view mark = "\uFEFF";
    if (text.starts_with(mark)) text.erase(0, mark.size());
    return text;
}

void refuse_large_text_file(const std::filesystem::path& path, Index max_bytes) {
    std::error_code missing;
    const auto size = static_cast<Index>(std::filesystem::file_size(path, missing));
    if (missing || size <= max_bytes) return;
    constexpr Index mebibyte = 1 << 20;
    const std::string round = max_bytes % mebibyte == 0 ? fmt::format(" ({} MiB)", max_bytes / mebibyte) : "";
    throw InputError(fmt::format("{} has {}, over the limit of {}{} for such a file.", path.string(),
                                 counted(size, "byte"), counted(max_bytes, "byte"), round));
}

std::string read_text_file(const std::filesystem::path& path, Index max_bytes) {
    const ByteSource file = open_file(path);
    refuse_large_text_file(path, max_bytes);
    return decode_text(file.read({0, file.size}), file.name);
}

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
    StagedFile(path, bytes).commit();
}

void make_folder(const std::filesystem::path& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) throw InputError(fmt::format("The folder {} cannot be made: {}.", folder.string(), error.message()));
}

}  // namespace blockscope
