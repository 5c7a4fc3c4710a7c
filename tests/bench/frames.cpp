// Measures the CPU time of building a frame at 1920 × 1080: input, changes to the scene, layout, and ImGui's vertices.
// It leaves out the graphics driver's work on those vertices, and needs a display.
//     bench_frames MODEL [NAME] [KEY=VALUE…]   each page and each panel maximised, or those whose name holds NAME
//     bench_frames course [NAME]               each step of each lesson
// A model's folder gets a prompt of 64 tokens.
#include <fmt/core.h>
#include <imgui.h>

#include <thread>

#include "app/course/format/course.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/shell/desktop/desktop_surface.h"
#include "app/shell/display.h"
#include "app/shell/gl_painter.h"
#include "app/ui/frame/workspace.h"
#include "bench/timing.h"
#include "engine/base/text.h"
#include "support/scratch_home.h"

using namespace blockscope;
using namespace blockscope::bench;

namespace {

class TimedWindow {
public:
    explicit TimedWindow(const Scene& scene) : session_(scene) {
        display_.draw(size, 1, palette_of(Theme::Light), ImGui::NewFrame, [](Rect) {});
        frame();
        forget();
    }

    void apply(const Changes& changes) {
        frame({}, changes);
        settle();
    }

    /// Steps, picks and decodes as a user would, with the pointer moving over the window.
    void work(Index actions) {
        const std::vector<KeyPress> keys{{"right"}, {"h"}, {"right"}, {"t"}, {"right", false, true}, {"right"}};
        for (Index i = 0; i < actions; ++i) {
            ImGui::GetIO().MousePos = {static_cast<float>(200 + i * 131 % 1600),
                                       static_cast<float>(150 + i * 67 % 850)};
            frame({i % 25 == 24 ? KeyPress{"n"} : keys[i % keys.size()]});
            settle();
        }
    }

    /// Prints a row, and returns whether it meets the targets.
    bool report(std::string_view name) {
        const double slow = percentile(cpu_, 99);
        const bool met = slow < 4 && longest_wall_ < 100;
        fmt::print("{:<34} {:>6} {:>7.2f} {:>7.2f} {:>8.1f} {:>8.1f}{}\n", name, cpu_.size(), percentile(cpu_, 50),
                   slow, percentile(cpu_, 100), longest_wall_, met ? "" : "  missed");
        std::fflush(stdout);
        forget();
        return met;
    }

private:
    static constexpr Point size{1920, 1080};

    void forget() {
        cpu_.clear();
        longest_wall_ = 0;
    }

    /// The frames that the window draws after an event, and while the session, a lesson or a figure computes.
    void settle() {
        for (int calm = 0; calm < 3; ++calm) {
            for (frame(); session_.busy() || computing_; frame())
                std::this_thread::sleep_for(std::chrono::milliseconds(30));
        }
    }

    void frame(std::vector<KeyPress> keys = {}, const Changes& changes = {}) {
        const double cpu_start = cpu_milliseconds();
        const double wall_start = wall_milliseconds();
        Ui ui{session_, fonts_, painter_, motion_, display_.bold_font(), now_ += 0.03, std::move(keys)};
        if (!changes.empty()) ui.apply(changes);
        painter_.begin_frame(1);
        ImGui::NewFrame();
        workspace_.frame(ui, {0, 0, size.x, size.y});
        ImGui::Render();
        computing_ = ui.next_frame > 0 && ui.next_frame <= seconds_between_polls;
        cpu_.push_back(cpu_milliseconds() - cpu_start);
        longest_wall_ = std::max(longest_wall_, wall_milliseconds() - wall_start);
    }

    Fonts fonts_;
    DesktopSurface surface_{size, false};
    Display display_{fonts_};
    GlPainter painter_{fonts_};
    Motion motion_;
    Session session_;
    Workspace workspace_;
    double now_ = 0;
    bool computing_ = false;
    std::vector<double> cpu_;
    double longest_wall_ = 0;
};

bool measure_pages(const Scene& scene, std::string_view wanted) {
    TimedWindow window(scene);
    bool met = true;
    for (const Page& page : make_contents().pages) {
        std::vector<std::string> panels = page.panels();
        panels.insert(panels.begin(), "");
        for (const std::string& panel : panels) {
            const std::string name = page.id + "/" + (panel.empty() ? "all" : panel);
            if (name.find(wanted) == std::string::npos) continue;
            window.apply({{"page", page.id},
                          {"maximised", panel},
                          {"generate", scene.text(setting::generate)},
                          {"step", scene.get(setting::step)},
                          {"compare", page.id == "compare" ? "block=parallel" : ""},
                          {"mute", page.id == "intervene" ? "layer1.attn.head1" : ""}});
            window.work(75);
            met = window.report(name) && met;
        }
    }
    return met;
}

bool measure_course(std::string_view wanted) {
    TimedWindow window(Scene{});
    bool met = true;
    for (const Lesson& lesson : load_course().lessons) {
        if (lesson.id.find(wanted) == std::string::npos) continue;
        for (const LessonStep& step : lesson.steps) {
            window.apply({{"page", "lessons"}, {"lesson", lesson.id}, {"lesson_step", step.id}});
            window.work(24);
        }
        met = window.report(lesson.id) && met;
    }
    return met;
}

Scene scene_of(const std::vector<std::string>& words) {
    Scene scene(Changes{{"model", words[0]}});
    if (std::filesystem::is_directory(words[0])) {
        std::vector<std::string> ids;
        for (Index i = 0; i < 64; ++i) ids.push_back(std::to_string(300 + 37 * i));
        scene.apply({{"model", std::filesystem::absolute(words[0]).string()}, {"ids", joined(ids, ",")}});
    }
    for (std::size_t i = 2; i < words.size(); ++i) {
        const std::size_t equals = words[i].find('=');
        scene.set({words[i].substr(0, equals), words[i].substr(equals + 1)});
    }
    return scene;
}

}  // namespace

int main(int count, char** arguments) try {
    if (count < 2) throw InputError("Give a model's name or folder, or \"course\".");
    const std::vector<std::string> words(arguments + 1, arguments + count);
    const std::string wanted = words.size() > 1 ? words[1] : "";
    const Scene scene = scene_of(words);
    const ScratchHome home;
    fmt::print("{:<34} {:>6} {:>7} {:>7} {:>8} {:>8}\n", "ms of CPU", "frames", "median", "99th", "longest",
               "by clock");
    return (words[0] == "course" ? measure_course(wanted) : measure_pages(scene, wanted)) ? 0 : 1;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
