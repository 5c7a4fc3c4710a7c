#include "engine/base/text.h"

#include "engine/interpret/sweep.h"
#include "engine/text/vocabulary.h"
#include "support/catch.h"
#include "support/fixtures.h"

using namespace blockscope;

TEST_CASE("A number has one sign at most", "[text]") {
    CHECK(parse_integer("+5") == 5);
    CHECK(parse_real("-5") == -5.0);
    CHECK_FALSE(parse_integer("+-5"));
    CHECK_FALSE(parse_real("+-5"));
}

TEST_CASE("A message quotes long text up to the end of a character", "[text]") {
    CHECK(excerpt("café", 4) == "café");
    CHECK(excerpt("cafés", 4) == "café…");

    std::string typed = "a";
    for (int i = 0; i < 70; ++i) typed += "é";
    const auto cut_whole = Catch::Contains("é…\"");
    CHECK_THAT(refusal_of([&] { Vocabulary{}.encode(typed); }), cut_whole);
    CHECK_THAT(refusal_of([&] { LayerSet::parse(typed, "layers"); }), cut_whole);
    CHECK_THAT(refusal_of([&] { site_named({}, 1, typed); }), cut_whole);
}
