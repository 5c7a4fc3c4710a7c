#include <fmt/core.h>

#include <utility>

#include "app/course/progress/profile_transfer.h"
#include "app/course/study/opening.h"
#include "app/platform/environment.h"
#include "app/platform/files.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/user_state/user_state.h"
#include "app/ui/pages/files/files.h"
#include "app/ui/pages/models/model_card.h"
#include "app/ui/pages/models/scene_opener.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// Opens, saves, copies and pastes scenes, and keeps the last one for the next start.
class SceneMenu final : public Background {
public:
    SceneMenu() { refresh_recent(); }
    SceneMenu(const SceneMenu&) = delete;
    SceneMenu& operator=(const SceneMenu&) = delete;
    ~SceneMenu() override {
        finish_keeping();
        keep();
    }

    void update(Ui& ui) override {
        offer(ui, "Open…",
              "A scene, a lesson, an assignment, your exported work, or a model's config.json. Dropping a file or "
              "folder on the window opens it too. (Ctrl+O)",
              "o", &SceneMenu::ask_to_open);
        ui.file_menu.push_back({"Open a model…",
                                "A real checkpoint: from a folder, from your Hugging Face cache, or as a download.",
                                [this](Ui& now) {
                                    models_.show();
                                    now.wake_in(0);
                                }});
        for (const std::string& file : recent_) {
            ui.file_menu.push_back({fmt::format("    {}##{}", title_of_model_path(file), file), file,
                                    [this, file](Ui& now) { open(now, file); }});
        }
        offer(ui, "Save scene…", "The model, prompt, settings, cursor and view, as a small text file. (Ctrl+S)", "s",
              &SceneMenu::ask_to_save);
        offer(ui, "Copy scene as text", "To paste into a message, a lesson or another window. (Ctrl+C)", "c",
              &SceneMenu::copy);
        offer(ui, "Paste scene", "Opens the scene on the clipboard. (Ctrl+V)", "v", &SceneMenu::paste);
        for (const std::string& path : ui.dropped) open(ui, path);
        if (const auto model = models_.update(ui)) open(ui, *model);
        opener_.update(ui);
        dialog_.draw(ui);
        receipt_.show(ui);
        watch(ui);
    }

private:
    void offer(Ui& ui, const std::string& label, const std::string& tip, std::string_view key,
               void (SceneMenu::*action)(Ui&)) {
        ui.file_menu.push_back({label, tip, [this, action](Ui& now) { (this->*action)(now); }});
        if (ui.pressed(key, true)) (this->*action)(ui);
    }

    void ask_to_open(Ui& /*ui*/) {
        dialog_.ask(
            {FileQuestion::Mode::OpenFile, "Open", "", {".toml", ".md", ".json"}, [this](Ui& ui, const Path& path) {
                 open(ui, path);
             }});
    }

    void ask_to_save(Ui& /*ui*/) {
        dialog_.ask(
            {FileQuestion::Mode::SaveFile, "Save scene", "scene.toml", {".toml"}, [this](Ui& ui, const Path& path) {
                 write_scene(with_models_carried(ui.session.library(), ui.scene(), path.parent_path()), path);
                 refresh_recent(path);
                 receipt_.say(ui, "Saved " + path.string());
             }});
    }

    void take_in(Ui& ui, const Path& path) {
        try {
            receipt_.say(ui, take_in_profile(user_data_folder(), path));
        } catch (const InputError& error) {
            report_later(ui, error.what());
        }
    }

    void open(Ui& ui, const Path& path) {
        if (is_progress_path(path)) return take_in(ui, path);
        reporting_errors(ui, [this, path](Session& session) {
            const std::optional<Changes> coursework = changes_to_open_coursework(path);
            if (!coursework) return opener_.open(session, scene_for_path(path), [this, path] { refresh_recent(path); });
            if (session.apply(*coursework)) refresh_recent(path);
        });
    }

    void copy(Ui& ui) {
        try {
            ImGui::SetClipboardText(scene_text(with_models_carried(ui.session.library(), ui.scene())).c_str());
            receipt_.say(ui, "The scene is on the clipboard, as text.");
        } catch (const InputError& error) {
            report_later(ui, error.what());
        }
    }

    void paste(Ui& ui) {
        const char* clipboard = ImGui::GetClipboardText();
        reporting_errors(ui, [this, text = std::string(clipboard != nullptr ? clipboard : "")](Session& session) {
            if (std::ssize(text) > limits::text_file_bytes)
                throw InputError(
                    fmt::format("The clipboard's {} bytes are over a scene's limit of 4 MiB.", text.size()));
            const Scene scene = parse_scene(decode_text(text, "The clipboard"), "The clipboard");
            if (scene.values().empty()) throw InputError("The clipboard holds no scene.");
            opener_.open(session, scene, [] {});
        });
    }

    void refresh_recent(const Path& newest = {}) {
        try {
            if (!newest.empty()) user_state_.note_recent(newest);
            recent_ = user_state_.recent_files();
        } catch (const InputError& error) {
            trouble_ = std::string("The list of recent files is not up to date. ") + error.what();
        }
    }

    /// Only a window that someone has used replaces the last scene: a screenshot does not.
    void watch(Ui& ui) {
        used_ = used_ || !ui.keys.empty() || !ui.dropped.empty() || ImGui::IsAnyMouseDown();
        if (used_ && ui.scene() != latest_) {
            latest_ = ui.scene();
            library_ = &ui.session.library();
            unsaved_ = true;
        }
        if (keeping_ && keeping_->done()) finish_keeping();
        if (!keeping_ && autosave_.due(ui, unsaved_)) keep();
        if (keeping_) ui.wake_in(0.05);
        if (trouble_.empty() || trouble_seen_) return;
        ui.notices.push_back({trouble_, {{"OK", "", [this](Ui& /*now*/) { trouble_seen_ = true; }}}, true});
    }

    /// On a thread, since it follows every change and a disk may be slow to confirm it.
    void keep() {
        if (!std::exchange(unsaved_, false)) return;
        keeping_.emplace(
            [user_state = user_state_, scene = latest_, library = *library_](const std::stop_token& /*stop*/) {
                user_state.keep_scene(with_runs_located(library, scene));
            });
    }

    void finish_keeping() {
        try {
            if (auto job = std::exchange(keeping_, std::nullopt)) job->take();
        } catch (const InputError& error) {
            trouble_ = std::string("Your place will not be kept for next time. ") + error.what();
        }
    }

    UserState user_state_{user_data_folder()};
    FileDialog dialog_;
    ModelCard models_;
    SceneOpener opener_;
    Receipt receipt_;
    std::vector<std::string> recent_;
    Scene latest_;
    /// The session's, which outlives the window.
    const Library* library_ = nullptr;
    bool unsaved_ = false;
    Autosave autosave_;
    std::optional<Job<void>> keeping_;
    bool used_ = false;
    std::string trouble_;
    bool trouble_seen_ = false;
};

}  // namespace

std::unique_ptr<Panel> scene_menu() {
    return std::make_unique<SceneMenu>();
}

}  // namespace blockscope
