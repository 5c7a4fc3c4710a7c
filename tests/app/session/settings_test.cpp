#include <filesystem>

#include "app/platform/files.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "support/catch.h"

using namespace blockscope;

TEST_CASE("A setting is read as its own type", "[settings]") {
    const Scene typed({{"fold", "OPS"}, {"zoom", "1.50"}, {"all_terms", "yes"}, {"token", "3"}, {"devices", "4"}});
    CHECK(typed.get(setting::fold) == Fold::Ops);
    CHECK(typed.get(setting::zoom) == 1.5);
    CHECK(typed.get(setting::all_terms));
    CHECK(typed.get(setting::token) == 3);
    CHECK(typed.get(setting::devices) == 4);
    CHECK(typed == Scene({setting::fold.to(Fold::Ops), setting::zoom.to(1.5), setting::all_terms.to(true),
                          setting::token.to(3), setting::devices.to(4)}));

    const Scene plain;
    CHECK(plain.get(setting::fold) == Fold::Block);
    CHECK(plain.get(setting::model) == "cups-4");
    CHECK(plain.get(setting::use_cache));
    CHECK(plain.get(setting::devices) == 1);
    CHECK(plain.get(setting::token) == std::nullopt);
    CHECK(plain.get(setting::loops) == std::nullopt);
    CHECK_THROWS_AS(plain.with({setting::zoom.to(9)}), InputError);
}

TEST_CASE("Every declared setting is in the table once, under its own name, with a default that it takes",
          "[settings]") {
    std::size_t declared = 0;
    for (const auto& file : std::filesystem::directory_iterator(BLOCKSCOPE_TEST_DIR "/../app/session/settings")) {
        if (!file.path().string().ends_with("_settings.h")) continue;
        const std::string source = read_text_file(file.path());
        for (const std::string_view line : split(source, "\n")) {
            if (!line.starts_with("inline constexpr")) continue;
            const std::string_view name = split(line.substr(0, line.find_first_of("{=")), " ").back();
            const Setting& row = setting_named(name);
            CHECK(row.key == name);
            CHECK((row.fallback.empty() || row.canonical(row.fallback) == row.fallback));
            ++declared;
        }
    }
    CHECK(declared == all_settings().size());
}
