#include "app/course/package/package.h"

#include <fmt/core.h>

#include "app/course/classroom/assignment/hand_in.h"
#include "app/course/package/gather.h"
#include "app/course/package/pack.h"
#include "app/course/package/unpack.h"
#include "app/course/study/study.h"
#include "app/platform/files.h"
#include "app/session/scene/carried_models.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/model_settings.h"
#include "engine/formats/zip_writer.h"
#include "support/catch.h"
#include "support/own_course.h"
#include "support/program.h"

using namespace blockscope;
using Catch::Contains;

namespace {

Scene packed_and_opened(const Path& source, const ScratchFolder& student) {
    pack(source, student / "sent.blockscope");
    return Scene(unpack_to_open(read_package(student / "sent.blockscope"), student / "data"));
}

std::string zip_with(const std::vector<std::string>& names,
                     const std::string& record =
                         R"({"version": 1, "kind": "course", "id": "a", "title": "A", "opens": "", "lessons": []})") {
    ZipWriter zip;
    zip.add("package.json", record);
    for (const std::string& name : names) zip.add(name, "x");
    return std::move(zip).finish();
}

}  // namespace

TEST_CASE("A version 1 package opens", "[package]") {
    const ScratchFolder data;
    const Scene scene(unpack_to_open(read_package(BLOCKSCOPE_TEST_DIR "/samples/package-v1.blockscope"), data.path));
    const Assignment assignment = read_assignment(scene.get(setting::assignment));
    CHECK(assignment.id == "week-1");
    CHECK(assigned_exercises(assignment, load_course(assignment.course)).at(0)->id == "number");
}

TEST_CASE("A packed assignment works once its lessons and models are gone", "[package]") {
    const ScratchFolder student;
    Scene scene;
    {
        const ScratchFolder teacher;
        write_own_course(teacher, "course");
        for (const char* folder : {"course/my model", "elsewhere"})
            std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2", teacher / folder);
        teacher.write("course/glossary.md", "## Zebra\n\nA striped word.\n");
        teacher.write("course/02-own.md", fmt::format(R"md(# Own
In PyTorch, `model = Net()`.

## Width
```toml exercise
id = "width"
kind = "number"
scene = {{ model = "my model", ids = "1,2" }}
question = "How wide?"
answer = 'width + with("model={}", layers)'
```
)md",
                                                      Path(teacher / "elsewhere").string()));
        scene = packed_and_opened(
            teacher.write("a.toml",
                          "title = 'A'\ncourse = 'course'\n[[exercise]]\nid = 'width'\n"
                          "[[explain]]\nquestion = 'Why?'\nscene = { model = 'six', compare = 'model=elsewhere' }"),
            student);
    }
    const Assignment assignment = read_assignment(scene.get(setting::assignment));
    Study study(assignment.course, student / "data");
    REQUIRE(study.course().lessons.size() == 1);
    CHECK(study.course().find_term("zebra") != nullptr);
    const Exercise& exercise = study.course().exercise_named("width");
    study.enter_assigned(exercise, assigned_question(assignment, "Ada", exercise), {});
    const JsonValue config =
        JsonValue::parse(read_text_file(BLOCKSCOPE_TEST_DIR "/reference/checkpoints/gpt2/config.json"), "config");
    study.answer(std::to_string(config.at("n_embd").integer() + config.at("n_layer").integer()));
    CHECK(study.solved());
    CHECK(is_folder(models_named(assignment.explain.at(0).scene).at(1)));
    for (const auto& file : read_package(student / "sent.blockscope").files) {
        CHECK_THAT(file.first, !Contains("expected"));
        CHECK_THAT(file.second, !Contains("modèle"));
    }
}

TEST_CASE("A packed course has its images and its units", "[package]") {
    const ScratchFolder teacher;
    const ScratchFolder student;
    const Path course = write_own_course(teacher, "course");
    teacher.write("course/02-look.md", "# Look\n\n## One\n\n![The start](my%20figures/start.png)\n");
    teacher.write("course/units.toml", "[[unit]]\nid = 'all'\ntitle = 'All'\nlessons = ['02-look', '01-colours']\n");
    CHECK_THROWS_WITH(pack(course, student / "sent.blockscope"), Contains("start.png"));
    std::filesystem::create_directory(teacher / "course/my figures");
    for (const char* name : {"course/my figures/start.png", "course/my figures/unused.png"})
        std::filesystem::copy(BLOCKSCOPE_TEST_DIR "/ui/pictures/start.png", teacher / name);

    const Course opened = load_course(packed_and_opened(course / "", student).get(setting::course));
    CHECK(opened.problems.empty());
    CHECK(opened.lessons.at(0).id == "02-look");
    const CourseImage& image = opened.images.named("my%20figures/start.png");
    REQUIRE(image.problem.empty());
    CHECK((*image.bytes == teacher.read("course/my figures/start.png")));
    CHECK(read_package(student / "sent.blockscope").files.size() == 4);
}

TEST_CASE("Progress in a packed course outlasts an update, and is not another course's", "[package]") {
    const ScratchFolder teacher;
    const ScratchFolder student;
    const auto attempts_in = [&](const Path& source) {
        Study study(packed_and_opened(source, student).get(setting::course), student / "data");
        return std::pair(study.progress().attempts.size(), study.course().lessons.size());
    };
    const Path course = write_own_course(teacher, "lessons");
    teacher.write("lessons/02-dropped.md", "# Dropped\n\n## One\n\nText.\n");
    {
        Study study(packed_and_opened(course, student).get(setting::course), student / "data");
        study.enter(study.course().lessons.front(), 0);
        study.answer("blue");
    }
    CHECK(attempts_in(course) == std::pair<std::size_t, std::size_t>(1, 2));
    std::filesystem::remove(teacher / "lessons/02-dropped.md");
    write_own_course(teacher, "lessons", "'red', 'blue'", "Hues");
    CHECK(attempts_in(course) == std::pair<std::size_t, std::size_t>(1, 1));

    const ScratchFolder other;
    std::filesystem::create_directory(other / "lessons");
    other.write("lessons/sound.md", "# Sound\n\n## One\n\nText.\n");
    CHECK(attempts_in(other / "lessons").first == 0);
    CHECK(attempts_in(course).first == 1);
}

TEST_CASE("A package that is unsafe, damaged, too large or too new is refused", "[package]") {
    CHECK(parse_package(zip_with({"a.md", "images/", "images/é b.png"}), "p").files.size() == 2);
    for (const char* name : {"../a.md", "a/../../b", "/etc/a", "C:/a", "a\\b", "a//b", "./a", "NUL.md", "com1", "a.md ",
                             "a\nb", "\xFF.md"})
        CHECK_THROWS_WITH(parse_package(zip_with({name}), "p"), Contains("cannot hold a file named"));
    CHECK_THROWS_WITH(parse_package(zip_with({"a.md", "A.md"}), "p"), Contains("clashes"));
    CHECK_THROWS_WITH(parse_package(zip_with({"a", "a/b"}), "p"), Contains("clashes"));
    CHECK_THROWS_WITH(parse_package(zip_with({}, R"({"version": 2})"), "p"), Contains("newer Blockscope"));
    CHECK_THROWS_WITH(
        parse_package(
            zip_with({},
                     R"({"version": 1, "kind": "course", "id": "a", "title": "A", "opens": "../x.md", "lessons": []})"),
            "p"),
        Contains("lacks the file"));
    CHECK_THROWS_WITH(parse_package(zip_with({"a.md"}).substr(0, 200), "p"), Contains("damaged"));
    std::vector<std::string> many;
    for (int i = 0; i < 1000; ++i) many.push_back(std::to_string(i));
    CHECK_THROWS_WITH(parse_package(zip_with(many), "p"), Contains("limit of 1,000"));

    // The unpacked size, in the last entry of the zip's own list.
    std::string bomb = zip_with({"a.md"});
    bomb[bomb.rfind("PK\x01\x02") + 27] = 4;
    CHECK_THROWS_WITH(parse_package(bomb, "p"), Contains("limit of 64 MiB"));
}

TEST_CASE("pack refuses what would not work, and writes nothing", "[package]") {
    const ScratchFolder folder;
    const std::string course = write_own_course(folder, "course").string();
    const auto refusal = [&](const std::string& out, const std::string& page = "") {
        const testing::Outcome outcome = testing::run_blockscope(
            {"pack", course, "--out", (folder / out).string(), "--page", (folder / page).string()});
        CHECK(outcome.status == 2);
        CHECK_FALSE(exists(Path(folder / out)));
        return outcome.errors;
    };
    CHECK_THAT(refusal("a.pdf"), Contains(".blockscope") && Contains(".html") && Contains(".zip"));
    folder.write("other.html", "<title>Other</title>");
    CHECK_THAT(refusal("a.html", "other.html"), Contains("./run web"));
    folder.write("course/02-more.md", "# More\n\n## One\n\n```toml step\nscene = { model = 'gone' }\n```\n");
    CHECK_THAT(refusal("a.blockscope"), Contains("02-more.md, line 6") && Contains("gone"));
    folder.write("course/02-more.md", "# More\n\n## One\n\n```toml step\nscen = 1\n```\n");
    CHECK_THAT(refusal("a.blockscope"), Contains("02-more.md, line 6"));

    const Path page = folder.write("page.html", "<title></title><script id=\"package\"></script>");
    const Path source = folder.write("a.toml", "title = '</title>&'\n[[explain]]\nquestion = 'Why?'");
    CHECK_THROWS_WITH(pack(source, page, page), Contains("would replace"));
    pack(source, folder / "a.html", page);
    CHECK_THAT(folder.read("a.html"), Contains("<title>&lt;/title&gt;&amp;</title>"));
}
