#include <sys/stat.h>

#include "app/platform/file_size_limit.h"
#include "app/platform/files.h"
#include "engine/base/random.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::Contains;

std::string utf16_bytes(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
    }
    return bytes;
}

TEST_CASE("Text reads the same however it was saved", "[io]") {
    const std::string clean = "name = \"Zoë 😀\"\n\nx = 1\n";
    const ScratchFolder folder;
    CHECK(read_text_file(folder.write("a", clean)) == clean);
    CHECK(read_text_file(folder.write("a", "\xEF\xBB\xBF" + clean)) == clean);
    CHECK(read_text_file(folder.write("a", "name = \"Zoë 😀\"\r\n\r\nx = 1\r\n")) == clean);
    CHECK(read_text_file(folder.write("a", "name = \"Zoë 😀\"\r\rx = 1\r")) == clean);
    CHECK(read_text_file(folder.write("a", "a\u00A0b\uFFFD")) == "a\u00A0b\uFFFD");
    CHECK(read_text_file(folder.write("a", "")).empty());
}

TEST_CASE("Text in any other encoding is refused with how to save it", "[io]") {
    const auto refusal = [](const std::string& bytes) { return refusal_of([&] { decode_text(bytes, "a.md"); }); };
    const auto advises = Contains("Save it as UTF-8");
    for (const bool big_endian : {false, true}) {
        for (const std::u16string wide : {u"x = 1\r\n", u"Привет", u"Zoë 😀"}) {
            CHECK_THAT(refusal(utf16_bytes(wide, big_endian)), advises);
            CHECK_THAT(refusal(utf16_bytes(u"\uFEFF" + wide, big_endian)), advises);
        }
    }
    CHECK_THAT(refusal(std::string("\xFF\xFE\0\0a\0\0\0", 8)), advises);
    // Windows-1251, Windows-1252, Shift JIS; then a surrogate, an overlong slash, a code past Unicode and a cut-off
    // end.
    for (const std::string bytes : {"\xCF\xF0\xE8\xE2\xE5\xF2", "\x93Zo\xEB\x94", "\x93\xFA\x96\x7B", "\xED\xA0\x80",
                                    "\xC0\xAF", "\xF4\x90\x80\x80", "\xE2\x82"}) {
        CHECK_THAT(refusal("é\r\n\r\n# " + bytes), Contains("a.md, line 3") && advises);
    }
}

TEST_CASE("What is not a readable text file is refused with its cause", "[io]") {
    const ScratchFolder folder;
    const auto refusal = [](const fs::path& path) { return refusal_of([&] { read_text_file(path, 1000); }); };
    CHECK_THAT(refusal(folder.write("big", std::string(1001, 'x'))), Contains("1,001 bytes, over the limit of 1,000"));
    CHECK(read_text_file(folder.write("full", std::string(1000, 'x')), 1000).size() == 1000);

    fs::create_symlink("gone", folder.path / "link");
    CHECK_THAT(refusal(folder.path / "link"), Contains("is a link to gone"));
    REQUIRE(mkfifo((folder.path / "pipe").c_str(), 0600) == 0);
    CHECK_THAT(refusal(folder.path / "pipe"), Contains("pipe or device"));

    Random random(1);
    for (int round = 0; round < 20; ++round) {
        std::string noise(500, '\0');
        for (char& byte : noise) byte = static_cast<char>(random.bits());
        CHECK_THAT(refusal(folder.write("noise", noise)), Contains("not plain text"));
    }
}

TEST_CASE("A write replaces the file behind a link and keeps its permissions", "[io]") {
    const ScratchFolder folder;
    write_file_atomically(folder.path / "a", "first");
    fs::permissions(folder.path / "a", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("a", folder.path / "link");
    write_file_atomically(folder.path / "link", "second");
    CHECK(folder.read("a") == "second");
    CHECK(fs::is_symlink(folder.path / "link"));
    CHECK(fs::status(folder.path / "a").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(folder.entries() == 2);
}

TEST_CASE("A failed write leaves the earlier file whole and nothing beside it", "[io]") {
    const ScratchFolder folder;
    const fs::path file = folder.write("a", "earlier");
    const std::string refusal = refusal_of([&] {
        const FileSizeLimit limit(10);
        write_file_atomically(file, std::string(100, 'x'));
    });
    CHECK_THAT(refusal, Contains("a cannot be written"));
    CHECK(folder.read("a") == "earlier");
    CHECK(folder.entries() == 1);
}

}  // namespace
}  // namespace blockscope
