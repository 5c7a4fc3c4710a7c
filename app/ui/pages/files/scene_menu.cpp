#include <fmt/core.h>

#include <utility>

#include "app/course/progress/profile_transfer.h"
#include "app/course/study/opening.h"
#include "app/platform/environment.h"
#include "app/platform/files.h"
#include "app/platform/folders.h"
#include "app/session/check/check_file.h"
#include "app/session/scene/carried_models.h"
#include "app/session/scene/scene_file.h"
#include "app/session/scene/scene_link.h"
#include "app/session/user_state/user_state.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/title_row.h"
#include "app/ui/pages/files/files.h"
#include "app/ui/pages/models/model_card.h"
#include "app/ui/pages/models/scene_opener.h"
#include "app/ui/widgets/autosave.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/receipt.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Opens, saves, copies and pastes scenes, and keeps the last one for the next start.
class SceneMenu final : public Background {
public:
    SceneMenu() = default;
    SceneMenu(const SceneMenu&) = delete;
    SceneMenu& operator=(const SceneMenu&) = delete;
    ~SceneMenu() override {
        if (unsaved_) session_->scheduler().queue(keeping()).let_finish();
    }

    void update(Ui& ui) override {
        errands_.follow(ui);
        if (ui.is_first_frame) refresh_recent(ui);
        offer(ui, "Open…",
              "A scene, a lesson, an assignment, your exported work, your tensors, or a model's config.json. Dropping "
              "a file or folder on the window opens it too. (Ctrl+O)",
              "o", &SceneMenu::ask_to_open);
        ui.file_menu.push_back({"Open a model…",
                                "A real checkpoint: from a folder, from your Hugging Face cache, or as a download.",
                                [this](Ui& now) { models_.show(now); }});
        for (const std::string& file : recent_) {
            ui.file_menu.push_back({fmt::format("    {}##{}", title_of_model_path(file), file), file,
                                    [this, file](Ui& now) { open(now, file); }});
        }
        offer(ui, "Save scene…", "The model, prompt, settings, cursor and view, as a small text file. (Ctrl+S)", "s",
              &SceneMenu::ask_to_save);
        offer(ui, "Copy scene as text", "To paste into a message, a lesson or another window. (Ctrl+C)", "c",
              &SceneMenu::copy);
        ui.file_menu.push_back(
            {copy_link_label, "An address that opens this scene in a browser.", [this](Ui& now) { copy_link(now); }});
        offer(ui, "Paste scene", "Opens the scene, link or exported work on the clipboard. (Ctrl+V)", "v",
              &SceneMenu::paste);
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
            {FileRequest::Mode::OpenFile, "Open", "", {".toml", ".blockscope", ".md", ".json", ".safetensors", ".npz"}},
            [this](Ui& ui, const Path& path) {
                open(ui, path);
                return Errand();
            });
    }

    void ask_to_save(Ui& /*ui*/) {
        dialog_.ask({FileRequest::Mode::SaveFile, "Save scene", "scene.toml", {".toml"}},
                    [this](Ui& ui, const Path& path) {
                        const auto write = [library = ui.session.library(), scene = ui.scene(), path] {
                            write_scene(with_models_carried(library, scene, path.parent_path()), path);
                        };
                        return errand(write, [this, path](Ui& now) {
                            refresh_recent(now, path);
                            receipt_.say(now, "Saved " + path.string());
                        });
                    });
    }

    Sequel after_taking_in(std::string said) {
        return [this, said = std::move(said)](Ui& ui) {
            receipt_.say(ui, said);
            ui.look_again = true;
        };
    }

    /// Reads the file as whatever it turns out to be. Only the sequels touch the menu.
    static Sequel read(SceneMenu* menu, const Path& path) {
        if (is_progress_path(path)) return menu->after_taking_in(take_in_profile(user_data_folder(), path));
        if (is_learner_file(path)) return [path](Ui& ui) { ui.opened_tensors = path.string(); };
        if (lower_case(path.extension().string()) == ".zip" && !is_folder(path)) {
            throw InputError(
                fmt::format("{} is a zip file. To mark the hand-ins in it, go to the Teach page and press Zip… under "
                            "\"Mark a class\". Any other zip must be unpacked first.",
                            path.filename().string()));
        }
        const auto opened = [menu, path](Ui& ui) { menu->refresh_recent(ui, path); };
        if (const std::optional<Changes> coursework = changes_to_open_coursework(path)) {
            return [changes = *coursework, opened](Ui& ui) {
                ui.apply(changes);
                opened(ui);
            };
        }
        return [menu, scene = scene_for_path(path), opened](Ui& ui) { menu->opener_.open(ui, scene, opened); };
    }

    void open(Ui& ui, const Path& path) {
        errands_.send(ui, [this, path] { return read(this, path); });
    }

    void copy_text(Ui& ui, std::string (*text_of)(const Scene&), const std::string& receipt) {
        const auto write = [text_of, library = ui.session.library(), scene = ui.scene()] {
            return text_of(with_models_carried(library, scene));
        };
        errands_.send(ui, errand(write, [this, receipt](Ui& now, const std::string& text) {
                          ImGui::SetClipboardText(text.c_str());
                          receipt_.say(now, receipt);
                      }));
    }

    void copy(Ui& ui) {
        copy_text(
            ui, [](const Scene& scene) { return scene_text(scene); }, "The scene is on the clipboard, as text.");
    }

    void copy_link(Ui& ui) {
        const std::string address = page_address();
        std::string receipt = "A link to this scene is on the clipboard.";
        if (!address.starts_with("http"))
            receipt +=
                " Anyone can paste it into Blockscope; it opens in their browser only if the page is on a web site.";
        copy_text(
            ui, [](const Scene& scene) { return scene_link(scene, page_address()); }, receipt);
    }

    static Sequel read_pasted(SceneMenu* menu, const std::string& text) {
        if (is_progress_text(text))
            return menu->after_taking_in(take_in_profile(user_data_folder(), text, "The clipboard"));
        if (std::ssize(text) > limits::text_file_bytes)
            throw InputError(fmt::format("The clipboard's {} bytes are over a scene's limit of 4 MiB.", text.size()));
        Scene scene = is_scene_link(text) ? scene_of_link(text)
                                          : parse_received_scene(decode_text(text, "The clipboard"), "The clipboard");
        if (scene.values().empty()) throw InputError("The clipboard holds no scene.");
        // Without the bars there would be no way back.
        scene.set(setting::embed.reset());
        return [menu, scene](Ui& ui) { menu->opener_.open(ui, scene); };
    }

    void paste(Ui& ui) {
        if (const char* clipboard = ImGui::GetClipboardText())
            errands_.send(ui, [this, text = std::string(clipboard)] { return read_pasted(this, text); });
    }

    Errands::Failed troubled(const std::string& consequence) {
        return [this, consequence](Ui& /*ui*/, const std::string& message) { trouble_ = consequence + message; };
    }

    void refresh_recent(Ui& ui, const Path& newest = {}) {
        const auto list = [user_state = user_state_, newest] {
            if (!newest.empty()) user_state.note_recent(newest);
            return user_state.recent_files();
        };
        errands_.send(ui,
                      errand(list, [this](Ui& /*now*/, std::vector<std::string> files) { recent_ = std::move(files); }),
                      troubled("The list of recent files is not up to date. "));
    }

    /// Only a window that someone has used replaces the last scene: a screenshot or an embedded figure does not.
    void watch(Ui& ui) {
        used_ = used_ || !ui.keys.empty() || !ui.dropped.empty() || ImGui::IsAnyMouseDown();
        if (used_ && ui.scene() != latest_ && !ui.scene().get(setting::embed)) {
            latest_ = ui.scene();
            session_ = &ui.session;
            unsaved_ = true;
        }
        if (!errands_.busy() && autosave_.due(ui, unsaved_))
            errands_.send(ui, keeping(), troubled("Your place will not be kept for next time. "));
        if (trouble_.empty() || trouble_seen_) return;
        ui.notices.push_back({trouble_, {{"OK", "", [this](Ui& /*now*/) { trouble_seen_ = true; }}}, true});
    }

    Errand keeping() {
        unsaved_ = false;
        return [user_state = user_state_, scene = latest_, library = session_->library()] {
            user_state.keep_scene(with_runs_located(library, scene));
            return Sequel();
        };
    }

    UserState user_state_{user_data_folder()};
    FileDialog dialog_;
    ModelCard models_;
    SceneOpener opener_;
    Receipt receipt_;
    std::vector<std::string> recent_;
    Scene latest_;
    /// It outlives the window.
    Session* session_ = nullptr;
    bool unsaved_ = false;
    Autosave autosave_;
    Errands errands_;
    bool used_ = false;
    std::string trouble_;
    bool trouble_seen_ = false;
};

}  // namespace

std::unique_ptr<Panel> scene_menu() {
    return std::make_unique<SceneMenu>();
}

}  // namespace blockscope
