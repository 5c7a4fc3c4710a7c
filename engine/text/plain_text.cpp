#include "engine/text/plain_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/base/text.h"

namespace blockscope {
namespace {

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
    if (bytes.starts_with("PK\x03\x04")) {
        throw InputError(fmt::format(
            "{} is not a text file, but a zip archive or an office document. Unpack it, or save it as plain text.",
            name));
    }
    constexpr std::string_view advice = "Save it as UTF-8: most editors offer that encoding under Save As.";
    if (is_binary(bytes)) throw InputError(fmt::format("{} is not plain text in UTF-8. {}", name, advice));
    std::string text = with_line_feeds(bytes);
    if (!is_utf8(text)) {
        const std::vector<std::string_view> lines = split(text, "\n");
        const char* broken = std::ranges::find_if_not(lines, is_utf8)->data();
        const Index line = 1 + std::count(text.c_str(), broken, '\n');
        throw InputError(fmt::format("{}, line {}: the file is not in UTF-8. {}", name, line, advice));
    }
    constexpr std::string_view mark = "\uFEFF";
    if (text.starts_with(mark)) text.erase(0, mark.size());
    return text;
}

void refuse_large_text(std::string_view name, Index size, Index max_bytes) {
    if (size <= max_bytes) return;
    constexpr Index mebibyte = 1 << 20;
    const std::string round = max_bytes % mebibyte == 0 ? fmt::format(" ({} MiB)", max_bytes / mebibyte) : "";
    throw InputError(fmt::format("{} has {}, over the limit of {}{} for such a file.", name, counted(size, "byte"),
                                 counted(max_bytes, "byte"), round));
}

std::string read_text(const ByteSource& file, Index max_bytes) {
    refuse_large_text(file.name, file.size, max_bytes);
    return decode_text(file.read({0, file.size}), file.name);
}

}  // namespace blockscope
