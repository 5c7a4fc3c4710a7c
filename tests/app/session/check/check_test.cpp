#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/course/classroom/marking/marker.h"
#include "app/course/exercises/recorded_answer.h"
#include "app/course/exercises/tensor_answers.h"
#include "app/course/progress/progress_file.h"
#include "app/course/study/study.h"
#include "app/platform/files.h"
#include "app/session/check/check_file.h"
#include "app/session/check/check_words.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/stepping.h"
#include "app/session/session.h"
#include "engine/graph/mistake.h"
#include "support/catch.h"
#include "support/figure_checks.h"
#include "support/program.h"
#include "support/scratch_folder.h"

using namespace blockscope;
using namespace blockscope::testing;
using Catch::Contains;

namespace {

Path student_file(const std::string& name) {
    return BLOCKSCOPE_TEST_DIR "/reference/mistakes/" + name;
}

Path odd_tensor_file(const std::string& name) {
    return BLOCKSCOPE_TEST_DIR "/fuzz/inputs/tensors/" + name;
}

RunPtr run_to_check(const Changes& settings) {
    return Session(Scene(settings)).run();
}

/// The file that a learner would save whose code does what this scene does.
SavedTensors saved_from(const Changes& settings, const std::vector<std::string>& names) {
    return {"mine", arrays_of_run(run_to_check(settings), names).finish()};
}

nlohmann::json diagnosis_of(const TensorCheck& check) {
    const std::optional<Mistake> mistake = check.mistake();
    return mistake ? nlohmann::json(name_of(*mistake)) : nlohmann::json();
}

}  // namespace

TEST_CASE("Each mistake that a student makes in PyTorch is named, and right code matches", "[check]") {
    std::set<nlohmann::json> named;
    for (const nlohmann::json& each : nlohmann::json::parse(read_text_file(student_file("cases.json")))) {
        INFO(each.dump());
        const Changes scene{{"model", each["model"]}, {"ids", each["ids"]}, {"generate", each["generate"]}};
        SavedTensors saved = read_saved_tensors(open_file(student_file(each["file"]))).finish();
        const TensorCheck check = check_tensors(run_to_check(scene), saved).finish();
        const CheckedTensor* first = check.first_difference();
        CHECK((first != nullptr ? nlohmann::json(first->name) : nlohmann::json()) == each["first"]);
        CHECK(diagnosis_of(check) == each["diagnosis"]);
        named.insert(diagnosis_of(check));

        // The same from the logits alone, and however the scene arranges its work.
        Changes split = scene;
        split.insert(split.end(), {{"head_mode", "loop"}, {"devices", "2"}, {"projection", "fully-fused"}});
        const RunPtr arranged = run_to_check(split);
        CHECK(diagnosis_of(check_tensors(arranged, saved).finish()) == each["diagnosis"]);
        if (check.mistake()) {
            for (const Change& change : changes_to_make(*arranged, check.diagnoses[0])) split.push_back(change);
            CHECK(compare_tensors(run_to_check(split), saved).finish().first_difference() == nullptr);
        }
        std::erase_if(saved.arrays, [](const SavedArray& array) { return array.name != "logits"; });
        CHECK(diagnosis_of(check_tensors(run_to_check(scene), saved).finish()) == each["diagnosis"]);
    }
    CHECK(named.size() == names(Mistake::None).size());
}

TEST_CASE("Every mistake that gives the numbers is listed, in order", "[check]") {
    // The root of a width of 1 divides nothing.
    const Changes sound{{"model", "random"}, {"ids", "3,1"},      {"width", "1"},
                        {"heads", "1"},      {"head_width", "4"}, {"positions", "learned"}};
    Changes slipped = sound;
    slipped.push_back({"mistake", "scale-by-width"});
    const TensorCheck check =
        check_tensors(run_to_check(sound), saved_from(slipped, {"pass1.layer1.attn.scores"})).finish();
    CHECK(check.mistake() == Mistake::NoScale);
    REQUIRE(diagnosis_sentences(check).size() == 2);
    CHECK_THAT(diagnosis_sentences(check)[1], Contains("scale-by-width also"));
}

TEST_CASE("A mistake is found among many heads, in one head's tensors, and with all tokens in one call", "[check]") {
    const auto found = [](Changes sound, const Changes& slip, const std::string& tensor) {
        const RunPtr run = run_to_check(sound);
        sound.insert(sound.end(), slip.begin(), slip.end());
        return check_tensors(run, saved_from(sound, {tensor})).finish().diagnoses.at(0);
    };
    const Changes shuffled{{"mistake", "head-order"}, {"mistake_variant", "3,8,1,2,7,5,4,6"}};
    CHECK(found({{"model", "random"}, {"heads", "8"}}, shuffled, "pass1.layer1.attn.gathered").variant ==
          "3,8,1,2,7,5,4,6");
    CHECK(found({{"model", "six"}}, {{"mistake", "no-scale"}}, "pass1.layer1.attn.head2.pattern").mistake ==
          Mistake::NoScale);

    const Changes decoding{{"model", "serial"}, {"ids", "0,1"}, {"generate", "3"}};
    const std::vector<Index> ids = run_to_check(decoding)->inference.ids();
    const Changes at_once{{"mistake", "no-mask"}, {"generate", "1"}, {"ids", fmt::format("0,1,{},{}", ids[2], ids[3])}};
    CHECK(found(decoding, at_once, "logits").feeding == Feeding::OneCall);
}

TEST_CASE("One head's tensors are those of the loop", "[check]") {
    const RunPtr run = run_to_check({{"model", "serial"}, {"kv_heads", "2"}, {"head_mode", "loop"}});
    for (const std::string name : {"q", "k", "v", "scores", "mix"}) {
        const std::string whole = "pass1.layer2.attn.head3." + name;
        const std::span<const float> own = run->trace()[tensor_named(run->graph(), 0, whole)].values();
        const std::vector<float> given = arrays_of_run(run, {whole}).finish().at(0).values;
        CHECK(std::ranges::equal(own, given, [](float a, float b) { return a == b || std::abs(a - b) < 1e-5; }));
    }
}

TEST_CASE("Every layout of a file gives the same numbers", "[check]") {
    const std::string name =
        GENERATE("safetensors", "stored", "deflated-fortran", "big-endian", "bfloat16", "version-2");
    const SavedTensors saved = read_saved_tensors(open_file(odd_tensor_file("read-" + name))).finish();
    REQUIRE(saved.arrays.at(0).values.size() == 24);
    for (std::size_t i = 0; i < 24; ++i) CHECK(saved.arrays[0].values[i] == static_cast<float>(i));
}

TEST_CASE("Each bad file gets its own message", "[check]") {
    const RunPtr run = run_to_check({{"model", "six"}});
    const std::vector<std::pair<std::string, std::string>> messages{
        {"pickle", "is a pickle"},
        {"torch-save", "is a pickle"},
        {"objects", "Python objects"},
        {"one-array", "one array with no name"},
        {"integers", "floating-point"},
        {"safetensors-integers", "holds I64"},
        {"no-arrays", "holds no tensors"},
        {"other-zip", "other files"},
        {"cut-off", "cut-off zip"},
        {"checksum", "damaged"},
        {"short-array", "not a whole NumPy array"},
        {"unpacks-large", "unpacks to 2,147,483,648"},
        {"unknown-name", "nearest is \"pass1.layer1.attn.pattern\""},
        {"short-name", "nearest is \"pass1.layer1.attn.gathered\""},
        {"shape", "[6, 4], and the scene's has [4, 6]"},
        {"nan", "NaN (not a number) at [1, 2]"},
        {"infinity", "infinity at [1, 2]"}};
    for (const auto& [name, message] : messages)
        CHECK_THROWS_WITH(check_tensor_file(run, odd_tensor_file("refused-" + name)).finish(), Contains(message));

    CHECK_THROWS_WITH(read_saved_tensors(ByteSource{"big", limits::saved_tensor_bytes + 1}).finish(),
                      Contains("128 MiB"));
    std::vector<SavedArray> many;
    for (Index i = 0; i <= limits::saved_tensors; ++i)
        many.push_back({std::to_string(i), {1}, Precision::Float32, {0}});
    const std::string file = saved_tensors_file(many);
    CHECK_THROWS_WITH(read_saved_tensors("many", file).finish(), Contains("4097 entries"));
}

TEST_CASE("check exits 0, 1 or 2, and shows both sides", "[check]") {
    const ScratchFolder folder;
    const auto check = [&](const Changes& theirs, bool json) {
        const std::string file =
            folder.write("mine.safetensors", saved_tensors_file(saved_from(theirs, {"embed", "logits"}).arrays))
                .string();
        std::vector<std::string> words{"check", "--model", "six", "--tensors", file};
        if (json) words.emplace_back("--json");
        return run_blockscope(words);
    };
    const Outcome right = check({{"model", "six"}}, true);
    CHECK(right.status == 0);
    const auto same = nlohmann::json::parse(right.out);
    CHECK((same["matches"] == true && same["first_difference"].is_null() && same["diagnosis"].is_null()));
    const Outcome wrong = check({{"model", "six"}, {"mistake", "no-mask"}}, true);
    CHECK(wrong.status == 1);
    const auto other = nlohmann::json::parse(wrong.out);
    CHECK((other["matches"] == false && other["first_difference"] == "logits" && other["diagnosis"] == "no-mask"));
    CHECK_THAT(check({{"model", "six"}, {"mute", "layer1.ffn"}}, false).out,
               Contains("yours") && Contains("No known mistake") && Contains("starts after embed"));
    CHECK(check({{"model", "six"}, {"ids", "1,2"}}, false).status == 2);
}

TEST_CASE("A model's weights are not taken for a learner's file", "[check]") {
    const ScratchFolder folder;
    const std::string mine = saved_tensors_file(saved_from({{"model", "six"}}, {"logits"}).arrays);
    const std::string weights = saved_tensors_file({{"wte.weight", {1}, Precision::Float32, {0}}});
    CHECK_FALSE(is_learner_file(folder.write("model.safetensors", weights)));
    CHECK(is_learner_file(folder.write("mine.pt", "")));
    folder.write("config.json", "{}");
    CHECK_FALSE(is_learner_file(folder.write("weights.safetensors", weights)));
    CHECK(is_learner_file(folder.write("mine.safetensors", mine)));
    CHECK(is_learner_file(folder.write("mine.npz", "")));
}

TEST_CASE("A mistake that a model cannot make is refused with a fix", "[check]") {
    Session session(Scene(Changes{{"model", "six"}, {"head_mode", "loop"}}));
    for (const char* mistake :
         {"rotary-style", "serial-for-parallel", "one-cache-for-all-passes", "split-without-transpose"}) {
        CHECK_FALSE(session.apply({{"mistake", mistake}}));
        CHECK_FALSE(session.problem().value().fixes.empty());
    }
    CHECK_FALSE(session.apply({{"mistake", "head-order"}, {"mistake_variant", "1,1,2"}}));
    CHECK(session.apply({{"mistake", "head-order"}, {"mistake_variant", "3,1,2"}}));
}

TEST_CASE("Every panel draws every mistake, and the narration names it", "[check]") {
    const Fonts fonts;
    for (std::size_t number = 1; number < names(Mistake::None).size(); ++number) {
        const auto mistake = static_cast<Mistake>(number);
        const char* model = mistake == Mistake::SerialForParallel      ? "parallel"
                            : mistake == Mistake::OneCacheForAllPasses ? "looped"
                                                                       : "serial";
        Session session(
            Scene(Changes{{"model", model}, {"generate", "2"}, {"mistake", std::string(name_of(mistake))}}));
        std::vector<std::string> variants = mistake_variants(session.run()->spec(), mistake);
        if (variants.empty()) variants.emplace_back();
        for (const std::string& variant : {variants.front(), variants.back()}) {
            CAPTURE(name_of(mistake), variant);
            REQUIRE(session.apply({{"mistake_variant", variant}}));
            for (const Figure& figure : all_figures())
                if (figure.shows_the_run) CHECK_NOTHROW(panel_drawing(fonts, figure.id, session.view(), {900, 600}));
            for (const char* fold : {"model", "ops", "block"}) {
                session.apply({{"fold", fold}});
                for (const char* figure : {"dataflow", "residual", "heads"})
                    CHECK(layout_faults(fonts, panel_drawing(fonts, figure, session.view(), {900, 600}), 900).empty());
            }
            REQUIRE(session.apply({{"backward", "on"}}));
            for (const Figure& figure : learning_figures())
                CHECK_NOTHROW(panel_drawing(fonts, figure.id, session.view(), {900, 600}));
            session.apply({{"backward", "off"}});
            const Run& run = *session.run();
            const bool only_rewires = mistake == Mistake::SerialForParallel || mistake == Mistake::ParallelForSerial ||
                                      (mistake == Mistake::OneCacheForAllPasses && variant != "appended");
            CHECK(std::ranges::any_of(run.graph().steps, [&](NodeId id) {
                      return sentence_of(run, id).starts_with("Mistake: ");
                  }) != only_rewires);
        }
    }
}

TEST_CASE("The Check figure shows both sides, and its button switches the mistake on", "[check]") {
    const Fonts fonts;
    const ScratchFolder folder;
    const SavedTensors saved =
        saved_from({{"model", "six"}, {"mistake", "softmax-axis"}}, {"pass1.layer1.attn.pattern", "logits"});
    Session session(Scene(Changes{{"model", "six"}}));
    session.apply(
        changes_to_check(session.scene(), folder.write("mine.safetensors", saved_tensors_file(saved.arrays))));
    for (const Point size : {Point{1200, 560}, Point{420, 500}}) {
        const Drawing drawing = panel_drawing(fonts, "check", session.view(), size);
        CHECK_THAT(text_of(drawing), Contains("Yours") && Contains("Ours") && Contains("Switch softmax-axis on"));
        CHECK(layout_faults(fonts, drawing, size.x) == std::vector<std::string>{});
    }
    session.apply(changes_to_make(*session.run(), shown_check(session.view()).value->diagnoses.at(0)));
    CHECK(shown_check(session.view()).value->first_difference() == nullptr);

    // A file that is saved anew is read anew.
    folder.write("mine.safetensors", "");
    session.apply(changes_to_check(session.scene(), folder / "mine.safetensors"));
    CHECK_THAT(shown_check(session.view()).problem, Contains("is empty"));
}

TEST_CASE("A file of tensors is kept with the progress, and judged again when it is marked", "[check][classroom]") {
    const ScratchFolder folder;
    const Course course = load_course();
    const Exercise& exercise = course.exercise_named("write-attention");
    const Assignment assignment =
        read_assignment(folder.write("code.toml", "title = 'Code'\n[[exercise]]\nid = 'write-attention'\n"));
    LessonRunner runner;
    const ScratchFolder handed_in;
    const auto hand_in = [&](const std::string& name, const std::string& author, bool mistaken) {
        const Question question = pose_question(runner, exercise, student_seed(assignment.id, author, exercise));
        const std::string typed = mistaken ? typed_mistake(question, exercise.mistakes[0]) : typed_solution(question);
        const QuestionKey key{exercise.id, student_seed(assignment.id, name, exercise), assignment.id};
        handed_in.write(name + ".json", progress_text({.course = "built-in",
                                                       .profile = name,
                                                       .attempts = {attempt_at(question, key, typed, true)}}));
    };
    hand_in("Ada", "Ada", false);
    hand_in("Ben", "Ben", true);
    hand_in("Cy", "Ada", false);
    const ClassMarks marks = mark_class(handed_in.path, course, &assignment).finish();
    REQUIRE(marks.students.size() == 3);
    CHECK(marks.students[0].points() == 1);
    CHECK(marks.students[1].marks[0].typed == std::vector<std::string>{"a file with the mistake scale-by-width"});
    CHECK(marks.students[1].points() == 0);
    CHECK(marks.students[2].points() == 0);

    const Question question = pose_question(runner, exercise, 3);
    const auto verdict = [&](const std::string& bytes) {
        return judge_answer(question, typed_from_file(folder.write("mine", bytes))).verdict;
    };
    CHECK(verdict(input_tensors_file(question)) == AnswerVerdict::Unreadable);
    CHECK_THROWS_WITH(verdict(std::string(tensor_answer_file_bytes + 1, ' ')), Contains("64 KiB"));

    // The store cuts other answers short.
    Study study("", "");
    study.enter_assigned(exercise, {exercise.id, 3, assignment.id}, {});
    const std::string large = saved_tensors_file(*runner.arrays(question.scene, {"logits", "pass1.layer1.attn.out"}));
    REQUIRE(study.answer(typed_from_file(folder.write("mine", large))));
    CHECK(judge_answer(question, study.progress().attempts.at(0).typed).verdict == AnswerVerdict::Correct);
}
