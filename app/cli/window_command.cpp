#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/course/progress/profile_transfer.h"
#include "app/course/study/opening.h"
#include "app/platform/files.h"
#include "app/session/cost/costing.h"
#include "app/session/user_state/user_state.h"
#include "app/shell/desktop/host.h"

#include <utility>
#include "app/platform/environment.h"
#include "app/session/models/start_scene.h"
#include "app/session/settings/course_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/shell/first_scene.h"

namespace blockscope {
namespace {

/// Where the user left off or, with the reason on show, the Start page.
Session resumed_session(Threads threads) {
    try {
        if (const std::optional<Scene> last = UserState(user_data_folder()).last_scene())
            return Session(*last, library_for(*last), threads);
    } catch (const InputError& error) {
        Session session(first_run_scene(), {}, threads);
        session.report(std::string("The last scene could not be opened again. ") + error.what());
        return session;
    }
    return Session(first_run_scene(), {}, threads);
}

class WindowCommand final : public Command {
public:
    WindowCommand() {
        summary = "Shows how transformer blocks are wired. With no command it opens the window.";
        example = "blockscope --model six --set block=parallel";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.size(options_.size, "The window's size");
        arguments.flag("--present", options_.present, "Starts by presenting the lesson or the scene, as F5 does");
        arguments.flag("--no-threads", no_threads_, "Does all slow work between frames, on one thread");
        arguments.text("--screenshot", screenshot_, "Saves the settled window as this PNG file, and exits");
        arguments.text(
            "--report", options_.report,
            "Keeps the scene and every control's place in this JSON file, for programs that drive the window");
    }

    int run() override {
        const bool is_bare = scene_.file.empty() && scene_.changes.empty();
        const bool resumes = is_bare && screenshot_.empty();
        if (is_progress_path(scene_.file)) take_in_progress();
        if (const std::optional<Changes> coursework = changes_to_open_coursework(scene_.file)) {
            scene_.changes.insert(scene_.changes.begin(), coursework->begin(), coursework->end());
            scene_.file.clear();
        }
        for (const std::string& output : {screenshot_, options_.report}) scene_.refuse_to_replace(output);
        Scene scene = is_bare ? first_run_scene() : with_start_model(scene_.scene());
        if (scene.has(setting::lesson) && !scene.has(setting::page)) scene.set(setting::page.to("lessons"));
        check_lesson_named(scene);
        scene = scene_for_costing(scene);
        refuse_before_loading(scene);
        const Threads threads = no_threads_ ? Threads::Off : Threads::On;
        Session session = resumes ? resumed_session(threads) : Session(scene, {}, threads);
        if (!resumes) check_references(*session.run(), session.scene());
        if (screenshot_.empty()) {
            run_window(session, options_);
        } else {
            write_file_atomically(screenshot_, window_screenshot(session, options_));
        }
        return 0;
    }

private:
    void take_in_progress() {
        const Path file = std::exchange(scene_.file, "");
        for (const std::string& output : {screenshot_, options_.report}) refuse_to_replace_input(output, {&file, 1});
        options_.dropped.push_back(file.string());
        scene_.changes.insert(scene_.changes.begin(), setting::page.to("lessons"));
    }

    SceneArguments scene_;
    WindowOptions options_;
    std::string screenshot_;
    bool no_threads_ = false;
};

}  // namespace

std::unique_ptr<Command> window_command() {
    return std::make_unique<WindowCommand>();
}

}  // namespace blockscope
