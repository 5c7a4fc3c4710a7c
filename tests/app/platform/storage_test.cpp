// What every platform's storage must do.
#include <thread>

#include "app/platform/files.h"
#include "support/catch.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"

namespace blockscope {

TEST_CASE("Two saves of one file at once do not disturb each other", "[storage]") {
    const ScratchFolder folder;
    StagedFile slow(folder.path / "a", "slow");
    write_file_atomically(folder.path / "a", "quick");
    CHECK(folder.read("a") == "quick");
    slow.commit();
    CHECK(folder.read("a") == "slow");
    CHECK(folder.entries() == 1);
    { const StagedFile dropped(folder.path / "a", "dropped"); }
    CHECK(folder.read("a") == "slow");
    CHECK(folder.entries() == 1);
}

TEST_CASE("A name may have any letters, and a path over 260 of them", "[storage]") {
    const ScratchFolder scratch;
    const std::string name = GENERATE(as<std::string>(), "Zoë 模型", "😀 𠮷", std::string(150, 'x'));
    const Path top = Path(scratch.path) / name;
    const Path file = top / name / (name + ".toml");
    make_folder(file.parent_path());
    CHECK_FALSE(claim_folder(top));
    write_file_atomically(file, name);
    CHECK(read_text_file(file.string()) == name);
    REQUIRE(list_folder(file.parent_path()) == std::vector{file});
    CHECK(list_folder(top).front().string() == Path(scratch.path).string() + "/" + name + "/" + name);
    CHECK(path_inside(top, file).value().string() == name + "/" + name + ".toml");
    CHECK(is_same_file(file, top / name / ".." / name / file.filename()));
    CHECK_FALSE(is_same_file(file, top));
    CHECK_FALSE(remove_with_contents(top));
    CHECK(is_surely_missing(file));
    CHECK(scratch.entries() == 0);
}

TEST_CASE("A save of the same length a moment later changes a file's stamp", "[storage]") {
    const ScratchFolder folder;
    CHECK(stamp_of(folder / "a") == FileStamp{});
    FileStamp last;
    for (const char* text : {"one", "two", "six"}) {
        write_file_atomically(folder / "a", text);
        CHECK(stamp_of(folder / "a").size == 3);
        CHECK(stamp_of(folder / "a").time > last.time);
        last = stamp_of(folder / "a");
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
    }
}

TEST_CASE("Writers that take the lock lose no count, and a reader never sees half a file", "[storage]") {
    const ScratchFolder folder;
    const Path file = folder.write("count", "0.");
    std::atomic<int> faults = 0;
    const auto repeatedly = [&](auto act) {
        return std::jthread([&faults, act] {
            for (int i = 0; i < 25; ++i) faults += refusal_of(act) == "(not refused)" ? 0 : 1;
        });
    };
    const auto add_one = [&] {
        const FileLock lock(folder / "lock", std::chrono::seconds(60));
        write_file_atomically(file, std::to_string(std::stoi(read_text_file(file)) + 1) + ".");
    };
    {
        const std::array threads{repeatedly(add_one), repeatedly(add_one),
                                 repeatedly([&] { faults += read_text_file(file).ends_with('.') ? 0 : 1; })};
    }
    CHECK(faults == 0);
    CHECK(folder.read("count") == "50.");

    const FileLock held(folder / "lock", {});
    CHECK_THAT(refusal_of([&] { FileLock(folder / "lock", {}); }), Catch::Contains("locked by another window"));
}

TEST_CASE("What is missing, or of the wrong kind, is refused with its cause", "[storage]") {
    using Catch::Contains;
    const ScratchFolder folder;
    const Path file = folder.write("a", "earlier");
    CHECK_THAT(refusal_of([&] { open_file(folder / "gone"); }), Contains("gone does not exist"));
    CHECK_THAT(refusal_of([&] { open_file(folder / "no/gone"); }), Contains("gone does not exist"));
    CHECK_THAT(refusal_of([&] { open_file(folder.path); }), Contains("is a folder"));
    CHECK_THAT(refusal_of([&] { write_file_atomically(folder / "no/a", ""); }), Contains("folder does not exist"));
    CHECK_THAT(refusal_of([&] { write_file_atomically(folder.path, ""); }), Contains("cannot be written"));
    CHECK_THAT(refusal_of([&] { make_folder(file); }), Contains("cannot be made"));
    std::error_code error;
    CHECK(list_folder(folder / "gone", &error).empty());
    CHECK(error);
    CHECK(list_folder(folder.path, &error) == std::vector{file});
    CHECK_FALSE(error);
    CHECK(list_folder("").empty());
    CHECK_FALSE(exists(Path()));
}

}  // namespace blockscope
