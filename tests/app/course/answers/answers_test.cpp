#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "app/course/answers/cell.h"
#include "app/course/answers/changes.h"
#include "app/course/answers/names.h"
#include "app/course/answers/number.h"
#include "app/course/answers/options.h"
#include "app/course/answers/ranges.h"
#include "app/course/answers/shape.h"
#include "app/course/answers/typed_text.h"
#include "app/session/runs/number_text.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/catch.h"

namespace blockscope {
namespace {

using TypedList = std::vector<std::string>;

/// Each of `typed` must give `expected`, with "?" standing for unreadable.
void check_all_give(const std::function<std::string(const std::string&)>& read, const std::string& expected,
                    const TypedList& typed) {
    for (const std::string& text : typed) {
        INFO(text);
        CHECK(read(text) == expected);
    }
}

template <class Value>
std::string echo_of(const Reading<Value>& reading) {
    return reading ? reading.read_as : "?";
}

auto number_judge(const NumberForm& form, double expected, double tolerance = 0) {
    return [=](const std::string& typed) -> std::string {
        const std::optional<TypedNumber> number = read_number(typed, form).value;
        if (!number) return "?";
        if (matches(*number, expected, tolerance)) return "right";
        if (matches_with_prefix_swapped(*number, expected, tolerance)) return "swapped";
        return is_rounded_too_far(*number, expected, tolerance) ? "rough" : "wrong";
    };
}

const std::string& any_text_of(Random& random, const TypedList& texts) {
    return texts[random.below(std::ssize(texts))];
}

const TypedList& some_node_names() {
    static const TypedList names{"embed",
                                 "pass1.layer1.attn.in",
                                 "pass1.layer1.attn.out",
                                 "pass1.layer2.attn.out",
                                 "pass1.layer1.attn.head2.scores",
                                 "pass1.layer1.ffn.out",
                                 "pass1.layer1.norm1"};
    return names;
}

}  // namespace

TEST_CASE("sizes are read in any unit of size", "[answers]") {
    const auto judge = number_judge({"GiB"}, 12);
    check_all_give(judge, "right",
                   {"12", "12 GiB", "12gib", "12288 MiB", "12.9 GB", "12,88 gigabytes", "≈ 12 GiB.", "about 12",
                    "１２ＧｉＢ", "12,884,901,888 B", "4 × 3 GiB = 12 GiB", "3 GiB x 4", "12·2³⁰ bytes", "12900 MB",
                    "twelve", "12.9 billion bytes", "12 GiB of memory", "4*2*48*2048*8192*2/2**30"});
    check_all_give(judge, "swapped", {"12 GB", "12.9 GiB", "12.9"});
    check_all_give(judge, "wrong", {"3", "6", "13 GiB", "12.8 GB", "-12"});
    check_all_give(judge, "rough", {"13 GB"});
    check_all_give(
        judge, "?",
        {"12 GFLOP", "lots", "", " ", "12 G", "12 GB/s", "12 tokens", "11 GiB + 1024 MiB", "12 or 3", "12 3", "GiB"});
    CHECK(read_number("12.9 gb", {"GiB"}).read_as == "12.9 GB = 12.0141 GiB");
}

TEST_CASE("a real number needs three digits, and an ambiguous comma is asked about", "[answers]") {
    const auto judge = number_judge({"GFLOP"}, 32.816234496);
    check_all_give(judge, "right",
                   {"32.8", "32,8", "3.28e10 FLOP", "32.816 GFLOPs", "3.28 × 10¹⁰ flops", "32.8B", "32.8 G",
                    "0,0328 TFLOP", "32.816.234.496 FLOP", "3,282E+10 flop", "32.81"});
    check_all_give(judge, "wrong", {"33.4", "−32.8", "30", "32.9"});
    check_all_give(judge, "rough", {"33", "3.3e10 FLOP"});
    check_all_give(judge, "?",
                   {"32,816", "32.8 GFLOP per token", "32.8 GFLOP/s", "32.8 GB", "32.8.1", "1e999", "1/0", "nan",
                    "sqrt(-1)", "32.8e"});
    const NumberForm per_token{"GFLOP", false, asked_in("How much arithmetic does one token cost?")};
    check_all_give(number_judge(per_token, 32.816234496), "right", {"32.8 GFLOP per token"});
    CHECK(read_number("32,816").problem == "\"32,816\" could mean 32.816 or 32816. Type the one that you mean.");
    check_all_give(number_judge({}, 0.1004), "right", {"0.100", ".1", "10%"});
    check_all_give(number_judge({}, 0.731, 0.01), "right", {"0.74", "e/(1+e)", "exp(1)/(exp(1)+1)", "0,725"});
    check_all_give(number_judge({}, 1.5), "right",
                   {"3/2", "1½", "1 1/2", "3 ÷ 2", "√9/2", "3(1/2)", "3*2^-1", "1.5x", "log2(8)/2"});
    check_all_give(number_judge({"ms"}, 1.5), "right", {"1500 µs", "1500us", "0.0015 seconds"});
    check_all_give(number_judge({"%"}, 75), "right", {"75", "75 %", "75 per cent"});
    check_all_give(number_judge({"million parameters"}, 70.43), "right",
                   {"70.4", "70.4M", "70426624 parameters", "70.4 million parameters"});
}

TEST_CASE("counts are exact", "[answers]") {
    const auto judge = number_judge({"parameters", true}, 229376);
    check_all_give(judge, "right",
                   {"229376", "229,376", "229 376", "229\u202F376", "229’376", "229_376", "229.376", "2,29,376",
                    "28*2*4096", "28 x 2 x 4,096", "229.376k", "229376 params", "=229376.", "2.29376e5", "٢٢٩٣٧٦"});
    check_all_give(judge, "wrong", {"114688", "229375", "229376.5"});
    check_all_give(judge, "rough", {"229k", "229,000", "0.23M"});
    check_all_give(judge, "?",
                   {"229376 tokens", "229376 bytes", "22,93,76", "12.000", "2,668M", "a=", "max(1,2)", "1?2:3", "(1",
                    "2*", "<229376"});
    CHECK(echo_of(read_number("28*2*4096", {"parameters", true})) == "28 × 2 × 4096 = 229,376 parameters");
    CHECK_FALSE(read_number(std::string(65, '(') + "1" + std::string(65, ')')));
    CHECK_FALSE(read_number(std::string(longest_answer_bytes + 1, '0')));
}

TEST_CASE("numbers typed in random styles read back", "[answers]") {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const Index count = 1 + random.below(Index{1} << (1 + random.below(44)));
        const std::string digits =
            with_replaced(grouped(count), ",", any_text_of(random, {"", ",", " ", "\u2009", "'", "_"}));
        const TypedList leads{"", "= ", "≈", "About "};
        check_all_give(number_judge({"tokens", true}, count), "right",
                       {any_text_of(random, leads) + digits + any_text_of(random, {"", ".", " Tokens"}),
                        number_text(count, {"tokens", true})});
        CHECK(number_judge({"tokens", true}, count + 1)(digits) != "right");

        const double real = random.symmetric(1) * std::pow(10.0, random.below(14) - 6);
        const std::string typed =
            with_replaced(fmt::format("{:.{}e}", real, 2 + random.below(4)), ".", any_text_of(random, {".", ","}));
        const NumberForm form{any_text_of(random, {"", "B", "MiB", "GFLOP", "%", "ms", "all-reduces", "GB/s"})};
        check_all_give(number_judge(form, real), "right",
                       {with_replaced(typed, "e", any_text_of(random, {"E", " × 10^"})), number_text(real, form)});
        CHECK(number_judge(form, real * 1.02)(typed) != "right");
    }
}

TEST_CASE("shapes", "[answers]") {
    const auto read = [](const std::string& typed) { return echo_of(read_shape(typed)); };
    check_all_give(read, "4 × 6",
                   {"4×6", "4X6", "(4, 6)", "[4,6]", "4 by 6", "4 6", "torch.Size([4, 6])", "4 rows and 6 columns",
                    "(4, 3*2)", "[4][6]", "shape: 4 * 6.", "(4, 6,)", "4 x (3+3)"});
    check_all_give(read, "3 × 4 × 2", {"3 heads x 4 x 2"});
    check_all_give(read, "8192 × 1024", {"8,192 × 1,024"});
    check_all_give(
        read, "?",
        {"T x 6", "T x 4 x 6", "B, 4, 6", "4 x", "4.5 x 6", "4 x -6", "4 or 6", "2d x 4", "(8,192, 4)", "wide"});
}

TEST_CASE("column ranges", "[answers]") {
    const auto read = [](const std::string& typed) { return echo_of(read_ranges(typed)); };
    check_all_give(read, "0–1, 2–3, 4–5",
                   {"0-1, 2-3, 4-5", "0 to 1; 2 to 3; 4 to 5", "[0,1] [2,3] [4,5]", "0:2, 2:4, 4:6", "0–1 2—3 and 4−5.",
                    "0,1 2,3 4,5", "0 1, 2 3, 4 5", "0 and 1, 2 and 3, 4 and 5", "{0, 1}, {2, 3}, {4, 5}",
                    "[[0, 1], [2, 3], [4, 5]]", "[0,2) [2,4) [4,6)", "Head 2: 2-3, head 1: columns 0-1, head 3: 4, 5",
                    "1: 0-1\n2: 2-3\n3: 4-5", "h1=0:2 h2=2:4 h3=4:6", ":2, 2:4, 4:6", "0..1 | 2..3 | range(4, 6)"});
    check_all_give(read, "0–2, 2–4", {"0-2, 2-4"});
    check_all_give(read, "2–4", {"2, 3, 4", "2, 3 and 4", "[2, 3, 4]", "[2, 4]", "from 2 up to 4"});
    check_all_give(read, "?",
                   {"3-2", "2:2", "0-", "-1-2", "0-1-2", "0,3; 4,7", "all", "0.5-1", "1-99999999999999999999"});
    CHECK(read_ranges("0, 1, 2", 3).read_as == "0; 1; 2");

    Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<Range> ranges(1 + random.below(5));
        TypedList pieces;
        for (Range& range : ranges) {
            range = {random.below(200), 1 + random.below(4)};
            pieces.push_back(fmt::format(
                fmt::runtime(any_text_of(random, {"{0}-{1}", "{0} – {1}", "{0} to {1}", "{0}:{2}", "[{0}, {1}]"})),
                range.first, range.last(), range.end()));
        }
        check_all_give(read, ranges_text(ranges), {joined(pieces, any_text_of(random, {",", ", ", "; ", " and "}))});
        CHECK(read_ranges(ranges_text(ranges)).value == ranges);
    }
}

TEST_CASE("choices and orders", "[answers]") {
    const TypedList options{"The logits are not the same", "It doubles", "It halves, roughly"};
    const auto choose = [&](const std::string& typed) { return echo_of(read_choice(typed, options)); };
    check_all_give(choose, "B: It doubles",
                   {"b", "B)", "(b)", "2", "Option B.", "it DOUBLES", "double", "B: It doubles"});
    check_all_give(choose, "?", {"d", "4", "it", "the same", "a or b", "A: it doubles", "."});
    CHECK(read_choice("2", {"4", "8", "2", "2.5"}).value == 2);
    CHECK_FALSE(read_choice("1", {"4", "8"}));
    CHECK(read_choice("no", {"Yes, with no change", "No, it never does"}).value == 1);

    const TypedList ops{"add", "norm", "attention", "norm"};
    const auto order = [&](const std::string& typed) { return echo_of(read_order(typed, ops)); };
    check_all_give(order, "norm → attention → add → norm",
                   {"B, C, A, D", "bcad", "2 3 1 4", "b-c-a-d", "norm → attention → add → norm",
                    "norm, att, add, then norm", "norm attention add norm"});
    check_all_give(order, "?", {"bca", "b, b, a, d", "b, c, a, e"});
    Random random(3);
    for (Index count = 1; count < 30; ++count) {
        std::vector<Index> shuffled(count);
        std::iota(shuffled.begin(), shuffled.end(), 0);
        for (Index i = 1; i < count; ++i) std::swap(shuffled[i], shuffled[random.below(i + 1)]);
        CHECK(read_order(order_text(shuffled), TypedList(count, "step")).value == shuffled);
    }
}

TEST_CASE("nodes and cells", "[answers]") {
    const auto node = [](const std::string& typed) { return echo_of(read_node_name(typed, some_node_names())); };
    check_all_give(
        node, "pass1.layer2.attn.out",
        {"PASS1.layer2.attn.out", "layer 2 attention output", "the attention output in layer 2", "L2 attn_out"});
    check_all_give(node, "pass1.layer1.ffn.out", {"MLP output"});
    check_all_give(node, "?", {"attn.out", "layer3.attn.out", "the"});

    const auto cell = [](const std::string& typed) { return echo_of(read_cell(typed, some_node_names())); };
    check_all_give(cell, "row 2, column 1",
                   {"(2, 1)", "2 1", "[2][1]", "row 2, column 1", "col=1 row=2", "r2c1", "token 3, column 1"});
    check_all_give(cell, "pass1.layer1.attn.head2.scores, plane 0, row 2, column 1",
                   {"attn.head2.scores[0,2,1]@1", "scores, head 1, row 2, column 1"});
    check_all_give(cell, "pass1.layer1.norm1, row 2, column 1", {"norm1[2,1]", "norm1 2 1"});
    check_all_give(cell, "?", {"2", "row 2", "[-2, 1]", "2.5, 1", "token 0, column 1", "[1,2,3,4]", "logits[2,1]"});
}

TEST_CASE("settings", "[answers]") {
    const auto read = [](const std::string& typed) { return echo_of(read_changes(typed)); };
    check_all_give(read, "kv_heads=2, cache=per-pass",
                   {"kv_heads=2, cache=per-pass", "KV heads: 2; Cache = Per pass.", "kv-heads=2 cache=per_pass",
                    "set kv_heads to 2 and cache to per-pass", "--set kv_heads=2 --set cache=per-pass",
                    "kv_heads＝２\ncache=\"per-pass\""});
    check_all_give(read, "width=1024, mute=layer1.attn,layer2.ffn, loops=4",
                   {"width=1,024,mute=layer1.attn,layer2.ffn,loops=4"});
    check_all_give(read, "?",
                   {"loops", "loops=", "loops=2.5", "lops=4", "loops=2, loops=3", "cache=latest", "prompt=\"a", ","});
    CHECK(read_changes("lops=4").problem.ends_with("Did you mean \"loops\"?"));
    const std::string prompt = "Say \"A\", loops=2 ";
    const Changes back =
        read_changes(changes_answer_text({{"prompt", prompt}, {"loops", ""}})).value.value_or(Changes{});
    REQUIRE(back.size() == 2);
    CHECK((back[0].value == prompt && back[1].value.empty()));
}

TEST_CASE("whatever is typed gives a reading or a reason", "[answers]") {
    TypedList scraps{" ", "\n", "\xFF", std::string(1, '\0'), "99999999999999999999", "\u200B", "\uFDFA"};
    for (const std::string_view scrap :
         split("0 1 10 024 . , ; : - + * / ^ ( ) [ ] = \" ' _ @ % e x k a b ² ½ √ to and head row col GiB loops prompt",
               " ")) {
        scraps.emplace_back(scrap);
    }
    const auto is_sound = [](const auto& reading) {
        return reading ? !reading.read_as.empty() : !reading.problem.empty();
    };
    Random random(4);
    for (int trial = 0; trial < 2000; ++trial) {
        std::string typed;
        for (Index left = random.below(trial % 100 == 0 ? 400 : 7); left > 0; --left)
            typed += any_text_of(random, scraps);
        INFO(typed);
        REQUIRE((is_sound(read_number(typed, {"GiB"})) && is_sound(read_number(typed, {"tokens", true})) &&
                 is_sound(read_shape(typed)) && is_sound(read_ranges(typed)) &&
                 is_sound(read_choice(typed, {"a b", "-1"})) && is_sound(read_order(typed, {"x", "head"})) &&
                 is_sound(read_cell(typed, {"k"})) && is_sound(read_node_name(typed, {"k"})) &&
                 is_sound(read_changes(typed))));
    }
}

}  // namespace blockscope
