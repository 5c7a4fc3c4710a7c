#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>

#include "app/course/answers/typed_text.h"
#include "app/course/progress/practice.h"
#include "app/course/progress/progress_file.h"
#include "app/course/progress/store.h"
#include "app/platform/environment.h"
#include "app/platform/files.h"
#include "app/platform/storage.h"
#include "engine/base/random.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;

/// Runs `work` in a process of its own, whose status is 0 if it returns true.
pid_t start_progress_child(const std::function<bool()>& work) {
    const pid_t id = ::fork();
    if (id == 0) {
        try {
            ::_exit(work() ? 0 : 1);
        } catch (...) {
            ::_exit(2);
        }
    }
    REQUIRE(id > 0);
    return id;
}

bool progress_child_succeeds(pid_t id) {
    int status = 0;
    return ::waitpid(id, &status, 0) == id && status == 0;
}

Progress saved_progress(const ScratchFolder& data, std::string_view profile = "") {
    return ProgressStore(data.path, "course", profile).progress();
}

Index files_beside(const fs::path& file) {
    return std::distance(fs::directory_iterator(file.parent_path()), {});
}

}  // namespace

TEST_CASE("each version of a progress file reads and writes back", "[progress]") {
    const std::string text = read_text_file(BLOCKSCOPE_TEST_DIR "/app/course/progress/version-1.json");
    const Progress progress = parse_progress(text, "sample");
    CHECK(progress.profile == "Zoë <b>");
    CHECK(progress.attempts.at(2) == Attempt{{"retired", 7, "week-2"}, "0-1", true, {0, true}, 1790000120});
    CHECK(progress_text(progress) == with_replaced(text, "\"version\": 1", "\"version\": 2"));
    const std::string second = read_text_file(BLOCKSCOPE_TEST_DIR "/samples/hand-in-v2.json");
    const std::vector<Progress> all = parse_all_progress(second, "sample");
    CHECK(all.at(1).attempts.at(0).chosen == std::vector<std::string>{"blue"});
    CHECK(progress_text(all[0], std::span(all).subspan(1)) == second);
    CHECK(status_of(progress.attempts_at({"ouro-cache"})) == ExerciseStatus::RightAfterHelp);
    CHECK(status_of(progress.attempts_at_exercise("retired")) == ExerciseStatus::RightAfterHelp);
    CHECK(status_of(progress.attempts_at({"retired", 7})) == ExerciseStatus::NotAttempted);
    CHECK(status_of({progress.attempts[0]}) == ExerciseStatus::Wrong);
    CHECK(status_of({{.correct = true}, {.correct = false}}) == ExerciseStatus::RightFirstTry);
}

TEST_CASE("two windows share one progress, and a reset reaches both", "[progress]") {
    const ScratchFolder data;
    ProgressStore one(data.path, "course");
    ProgressStore other(data.path, "course");
    CHECK(data.entries() == 0);
    one.go_to({"heads", "split"});
    other.finish_step({"heads", "start"});
    one.see_hints({"sum", 3}, 2);
    one.finish_lesson("tokens");
    other.record_attempt({{"sum", 3}, "\"4\"\n\xFF", true});
    const Progress saved = saved_progress(data);
    CHECK(saved == other.progress());
    CHECK((saved.place.step == "split" && saved.steps_done.size() == 1 && saved.lessons_done.contains("tokens")));
    CHECK(saved.attempts.at(0).help == HelpSeen{2, false});
    CHECK(ProgressStore(data.path, "another course").progress().attempts.empty());

    CHECK(parse_progress(read_text_file(one.saved()->reset_lessons()), "kept") == saved);
    one.refresh();
    other.finish_lesson("loops");
    CHECK(saved_progress(data) == Progress{.course = "course", .lessons_done = {"loops"}});
}

TEST_CASE("a profile may have any name", "[progress]") {
    const ScratchFolder data;
    const std::vector<std::string> names{"../up", "=1+1", "default", std::string(400, 'x'), "Zoë Li", "Анна", "李"};
    for (const std::string& name : names) {
        ProgressStore store(data.path, "course", name);
        store.finish_lesson(name);
        CHECK(store.file().parent_path() == ProgressStore(data.path, "course").file().parent_path());
    }
    CHECK(saved_progress(data).lessons_done.empty());
    CHECK(saved_progress(data, " ZOE\u0308  li").lessons_done == std::set<std::string>{"Zoë Li"});
    ProgressStore(data.path, "course", "李").saved()->reset_lessons();
    CHECK(ProgressStore(data.path, "course").saved()->profiles() == names);
}

TEST_CASE("damaged progress is kept aside, and newer progress is left alone", "[progress]") {
    const ScratchFolder data;
    ProgressStore store(data.path, "course");
    store.finish_lesson("first");
    int number = 0;
    for (const std::string damage : {"", "{\"version\": 1, \"cour", "[]", "\x01\x02\x03"}) {
        write_file_atomically(store.file(), damage);
        store.finish_lesson(std::to_string(++number));
        const fs::path aside =
            store.file().native().parent_path() / ("default.damaged-" + std::to_string(number) + ".json");
        CHECK(open_file(aside).read({0, std::ssize(damage)}) == damage);
        CHECK(store.take_notices().at(0).find(aside.string()) != std::string::npos);
    }
    CHECK(saved_progress(data).lessons_done.size() == 5);

    write_file_atomically(store.file(), "{\"version\": 3}");
    ProgressStore older(data.path, "course");
    older.finish_lesson("more");
    CHECK(older.warning().find("newer Blockscope") != std::string::npos);
    CHECK_THROWS_AS(older.saved()->reset_lessons(), NewerProgressError);
    CHECK(older.progress().lessons_done.contains("more"));
    CHECK(read_text_file(store.file()) == "{\"version\": 3}");
}

TEST_CASE("progress goes on in a read-only folder, and is saved once it can be", "[progress]") {
    const ScratchFolder data;
    fs::permissions(data.path, fs::perms::all);
    CHECK(progress_child_succeeds(start_progress_child([&] {
        // Permissions do not bind root.
        if (::geteuid() == 0 && ::setuid(65534) != 0) return false;
        ProgressStore(data.path, "course").finish_lesson("first");
        const fs::path folder = ProgressStore(data.path, "course").file().native().parent_path();
        fs::permissions(folder, fs::perms::owner_read | fs::perms::owner_exec);
        ProgressStore store(data.path, "course");
        store.record_attempt({{"sum"}, "4", true});
        const bool went_on = !store.warning().empty() && store.progress().lessons_done.size() == 1 &&
                             store.progress().attempts.size() == 1;
        fs::permissions(folder, fs::perms::owner_all);
        store.finish_lesson("second");
        return went_on && store.warning().empty();
    })));
    CHECK(saved_progress(data).attempts.size() == 1);
    CHECK(saved_progress(data).lessons_done.size() == 2);
}

TEST_CASE("progress that could not be saved is saved on closing, if it can be by then", "[progress]") {
    const ScratchFolder data;
    const fs::path in_the_way = data.write("progress", "a file where the folder should be");
    {
        ProgressStore store(data.path, "course");
        store.finish_lesson("first");
        REQUIRE_FALSE(store.warning().empty());
        fs::remove(in_the_way);
    }
    CHECK(saved_progress(data).lessons_done.size() == 1);
}

TEST_CASE("processes that write progress at once lose nothing", "[progress]") {
    const ScratchFolder data;
    std::vector<pid_t> writers;
    for (const std::string name : {"a", "b", "c"}) {
        writers.push_back(start_progress_child([&] {
            ProgressStore store(data.path, "course");
            for (Index seed = 0; seed < 15; ++seed) store.record_attempt({{name, seed}, "4", true});
            // On a crowded machine a turn at the lock may have been missed.
            for (int again = 0; again < 10 && !store.warning().empty(); ++again) store.refresh();
            return store.warning().empty();
        }));
    }
    for (const pid_t writer : writers) CHECK(progress_child_succeeds(writer));
    const Progress saved = saved_progress(data);
    for (const char* name : {"a", "b", "c"}) CHECK(saved.attempts_at_exercise(name).size() == 15);
}

TEST_CASE("a kill loses no attempt that was recorded", "[progress]") {
    const ScratchFolder data;
    Random random(1);
    for (int round = 0; round < 15; ++round) {
        const std::string name = std::to_string(round);
        std::array<int, 2> pipe{};
        REQUIRE(::pipe(pipe.data()) == 0);
        const pid_t writer = start_progress_child([&] {
            ProgressStore store(data.path, "course");
            for (int i = 0; i < 200; ++i) {
                store.record_attempt({{name}, "4", true});
                if (::write(pipe[1], "+", 1) != 1) return false;
            }
            return true;
        });
        ::close(pipe[1]);
        char mark = 0;
        Index recorded = ::read(pipe[0], &mark, 1);
        ::usleep(random.below(5000));
        ::kill(writer, SIGKILL);
        ::waitpid(writer, nullptr, 0);
        while (::read(pipe[0], &mark, 1) == 1) ++recorded;
        ::close(pipe[0]);
        const Index found = std::ssize(saved_progress(data).attempts_at({name}));
        CHECK((recorded >= 1 && found >= recorded && found <= recorded + 1));
    }
    ProgressStore store(data.path, "course");
    store.finish_lesson("last");
    CHECK(files_beside(store.file().native()) == 2);  // itself and the lock
}

TEST_CASE("the data folder follows XDG", "[progress]") {
    CHECK(progress_child_succeeds(start_progress_child([] {
        ::setenv("HOME", "/home/é e", 1);
        ::setenv("XDG_DATA_HOME", "relative", 1);
        const bool fell_back = user_data_folder() == "/home/é e/.local/share/blockscope";
        ::setenv("XDG_DATA_HOME", "/data", 1);
        return fell_back && user_data_folder() == "/data/blockscope";
    })));
}

TEST_CASE("practice mixes topics, starts easy and brings back what was missed", "[progress]") {
    std::vector<PracticeItem> items;
    for (const std::string topic : {"heads", "loops", "cache"}) {
        for (const int grade : {3, 1, 2}) items.push_back({topic + std::to_string(grade), topic, grade, grade != 2});
    }
    CHECK_FALSE(pick_practice({}, {}, 0));
    for (std::uint64_t learner = 0; learner < 10; ++learner) {
        Progress progress;
        std::set<std::string> seen;
        std::vector<Index> returns;
        for (Index turn = 0; turn < 30; ++turn) {
            const PracticePick pick = pick_practice(items, progress, learner * 100 + turn).value_or(PracticePick{});
            const std::string& id = pick.question.exercise;
            if (pick.reason == PracticePick::Reason::Missed) {
                CHECK(id == progress.attempts.at(0).question.exercise);
                returns.push_back(turn);
            } else if (turn > 0) {
                CHECK(id.substr(0, 5) != progress.attempts.back().question.exercise.substr(0, 5));
            }
            CHECK((id.ends_with('1') || seen.contains(id.substr(0, 5) + static_cast<char>(id.back() - 1))));
            CHECK((id.ends_with('2') ? pick.question.seed == 0 : progress.attempts_at(pick.question).empty()));
            seen.insert(id);
            progress.attempts.push_back({pick.question, "4", turn > 0});
        }
        CHECK(seen.size() == items.size());
        REQUIRE(returns.size() == 1);
        CHECK(returns[0] >= 3);
    }
}

}  // namespace blockscope
