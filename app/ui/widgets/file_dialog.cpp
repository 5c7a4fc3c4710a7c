#include "app/ui/widgets/file_dialog.h"

#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <utility>

#include "app/platform/environment.h"
#include "app/platform/folders.h"
#include "app/ui/widgets/text_box.h"
#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Path dialog_home() {
    return home_folder().empty() ? "/" : home_folder();
}

/// Takes "~" for the home folder, and the quotes that file managers put round a copied path.
Path typed_path(const Path& folder, std::string_view typed) {
    typed = trimmed(typed);
    if (typed.size() > 1 && typed.front() == typed.back() && (typed.front() == '"' || typed.front() == '\''))
        typed = typed.substr(1, typed.size() - 2);
    const bool at_home = typed == "~" || typed.starts_with("~/");
    const Path path = (at_home ? dialog_home() / typed.substr(std::min<std::size_t>(2, typed.size())) : folder / typed)
                          .lexically_normal();
    return path.has_filename() ? path : path.parent_path();
}

}  // namespace

void FileDialog::ask(FileRequest request, Take take) {
    name_ = request.suggestion;
    question_ = Question{std::move(request), std::move(take)};
    ++questions_;
    stage_ = Stage::Asking;
    wants_focus_ = true;
    enter(folder_);
}

void FileDialog::enter(Path folder) {
    folder_ = std::move(folder);
    must_list_ = true;
    entries_.reset();
    message_.clear();
}

FileDialog::Listing FileDialog::list(const Path& folder, const std::vector<std::string>& endings) {
    Listing listing{is_folder(folder) ? folder : working_folder()};
    std::error_code error;
    for (const Path& each : list_folder(listing.folder, &error)) {
        Entry entry{each.filename().string(), is_folder(each)};
        const bool wanted = endings.empty() || std::ranges::count(endings, lower_case(each.extension().string())) > 0;
        if (!entry.name.starts_with('.') && (entry.folder || wanted)) listing.entries.push_back(std::move(entry));
    }
    if (error)
        listing.problem = fmt::format("Cannot list {}: {}.", listing.folder.string(), lower_case(error.message()));
    std::ranges::sort(listing.entries, {},
                      [](const Entry& entry) { return std::pair(!entry.folder, lower_case(entry.name)); });
    return listing;
}

void FileDialog::list_entries(Ui& ui) {
    replacing_ = {};
    wants_focus_ = true;
    const auto show = [this, asked = folder_](Ui& /*now*/, Listing listing) {
        if (folder_ != asked) return;
        folder_ = listing.folder;
        entries_ = std::move(listing.entries);
        message_ = listing.problem;
    };
    errands_.send(
        ui, errand([folder = folder_, endings = question_.value().extensions] { return list(folder, endings); }, show));
}

void FileDialog::confirm(Ui& ui, const Question& question) {
    wants_focus_ = true;
    if (trimmed(name_).empty() && question.mode != FileRequest::Mode::OpenFolder) {
        message_ = question.saves() ? "Type a name." : "Click a file, or type its name or path.";
        return;
    }
    if (stage_ != Stage::Asking) return;
    stage_ = Stage::Checking;
    const Path typed = typed_path(folder_, name_);
    const bool lacks_ending =
        question.mode == FileRequest::Mode::SaveFile && !typed.has_extension() && !question.extensions.empty();
    const Path path = lacks_ending ? typed.string() + question.extensions.front() : typed;
    const auto decide = [=, this, asked = questions_](Ui& now, std::pair<bool, bool> found) {
        const auto [names_folder, is_there] = found;
        if (!still_asks(asked)) return;
        stage_ = Stage::Asking;
        if (names_folder && (!question.wants_folder() || name_.ends_with('/'))) {
            name_ = question.suggestion;
            enter(typed);
        } else if (!question.saves() && !is_there) {
            message_ = fmt::format("There is no {}.", path.string());
        } else if (question.saves() && is_there && std::exchange(replacing_, path) != path) {
            message_ = fmt::format(
                "{} is there already. {}", path.filename().string(),
                question.wants_folder() ? "Files of the same names in it will be replaced." : "Replace it?");
        } else {
            take(now, question, path);
        }
    };
    errands_.send(ui, errand([=] { return std::pair(is_folder(typed), exists(path)); }, decide));
}

void FileDialog::take(Ui& ui, const Question& question, const Path& path) {
    const Index asked = questions_;
    const auto failed = [this, asked](Ui& now, const std::string& message) {
        if (!still_asks(asked)) return report_later(now, message);
        stage_ = Stage::Asking;
        message_ = message;
        replacing_ = {};
    };
    const auto close = [this, asked](Ui& now, const Sequel& sequel) {
        if (sequel) sequel(now);
        if (still_asks(asked)) question_.reset();
    };
    try {
        const Errand work = question.take(ui, path);
        stage_ = Stage::Doing;
        work ? errands_.send(ui, errand(work, close), failed) : close(ui, {});
    } catch (const InputError& error) {
        failed(ui, error.what());
    }
}

void FileDialog::draw_folder_row(Ui& ui, float width) {
    if (button(ui, "↑ Up##dialog up", "To the folder that holds this one",
               folder_.has_relative_path() ? Emphasis::Plain : Emphasis::Disabled))
        enter(folder_.parent_path());
    ImGui::SameLine(0, 4);
    if (button(ui, "Home##dialog home", "To your home folder")) enter(dialog_home());
    ImGui::SameLine(0, 10);
    // The end of a long path says most.
    const float room = width - button_width("↑ Up") - button_width("Home") - 30;
    const std::string whole = folder_.string();
    std::size_t first = 0;
    while (first < whole.size() && ImGui::CalcTextSize(&whole[first]).x > room) next_character(whole, first);
    ImGui::TextUnformatted(((first > 0 ? "…" : "") + whole.substr(first)).c_str());
    describe_item(ui, "dialog folder", whole);
}

void FileDialog::draw_entries(Ui& ui, float width) {
    const bool folders_only = question_.value().wants_folder();
    std::optional<Entry> clicked;
    ImGui::PushID(folder_.string().c_str());
    ImGui::BeginChild("entries", {width, std::clamp(ImGui::GetIO().DisplaySize.y - 280, 60.0F, 300.0F)}, true);
    if (entries_ && entries_->empty()) wrapped_text("Nothing to choose in this folder.", ui.palette().soft_ink);
    ImGuiListClipper clipper;
    clipper.Begin(entries_ ? static_cast<int>(entries_->size()) : 0);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_.value()[i];
            const float left = ImGui::GetCursorPosX();
            ImGui::BeginDisabled(folders_only && !entry.folder);
            // A name is never a label, where "##" would hide the rest of it.
            if (ImGui::Selectable(fmt::format("##{}", i).c_str(), entry.name == name_,
                                  ImGuiSelectableFlags_DontClosePopups))
                clicked = entry;
            describe_item(ui, "dialog entry " + entry.name);
            ImGui::SameLine(left);
            entry.folder ? heading(ui, entry.name + "/") : ImGui::TextUnformatted(entry.name.c_str());
            ImGui::EndDisabled();
        }
    }
    ImGui::EndChild();
    ImGui::PopID();
    if (!clicked) return;
    if (clicked->folder) return enter(folder_ / clicked->name);
    const bool again = std::exchange(name_, clicked->name) == clicked->name;
    if (again && !question_.value().saves()) confirm(ui, question_.value());
}

void FileDialog::draw_name_row(Ui& ui, float width) {
    const Question question = question_.value();
    const std::string action = !replacing_.empty() ? "Replace" : question.saves() ? "Save" : "Open";
    constexpr float action_width = 76;
    ImGui::SetNextItemWidth(width - 2 * (action_width + 6));
    if (std::exchange(wants_focus_, false)) {
        ImGui::SetKeyboardFocusHere();
        ui.wake_in(0);
    }
    const bool entered = text_box(ui, "name", "A name, or a whole path", name_,
                                  ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    describe_item(ui, "dialog name");
    if (ImGui::IsItemEdited() && !entered) {
        replacing_ = {};
        message_.clear();
    }
    const bool escaped = ui.pressed("text-escape") || ui.pressed("escape");
    ImGui::SameLine(0, 6);
    // What has been handed to the disk cannot be called back.
    const bool doing = stage_ == Stage::Doing;
    const bool confirmed =
        button(ui, action + "##dialog confirm", "(Enter)", doing ? Emphasis::Disabled : Emphasis::Strong, action_width);
    ImGui::SameLine(0, 6);
    if (button(ui, "Cancel##dialog cancel", "(Esc)", doing ? Emphasis::Disabled : Emphasis::Plain, action_width) ||
        (escaped && !doing))
        return question_.reset();
    if (entered || confirmed) confirm(ui, question);
}

void FileDialog::draw_inside(Ui& ui, float width) {
    heading(ui, question_.value().title);
    draw_folder_row(ui, width);
    draw_entries(ui, width);
    if (std::exchange(must_list_, false)) list_entries(ui);
    draw_name_row(ui, width);
    if (question_ && stage_ == Stage::Doing)
        return wrapped_text(question_->saves() ? "Saving…" : "Opening…", ui.palette().soft_ink);
    if (message_.empty()) return;
    ImGui::PushTextWrapPos(width);
    wrapped_text(message_, replacing_.empty() ? ui.palette().bad : ui.palette().warning);
    ImGui::PopTextWrapPos();
    describe_item(ui, "dialog message: " + message_);
}

void FileDialog::follow_system_dialog(Ui& ui) {
    if (!question_) return;
    if (!system_answer_) {
        system_answer_ =
            ui.session.scheduler().start([request = FileRequest(*question_)] { return system_dialog()(request); });
    }
    if (!system_answer_.ready()) return ui.wake_in(0.1);
    const Question question = *std::exchange(question_, std::nullopt);
    try {
        if (const std::optional<Path> path = system_answer_.take()) take(ui, question, *path);
    } catch (const InputError& error) {
        report_later(ui, error.what());
    }
}

void FileDialog::draw(Ui& ui) {
    const bool was_open = question_.has_value();
    errands_.follow(ui);
    if (system_dialog() != nullptr) return follow_system_dialog(ui);
    if (!was_open) return;
    ImGui::PushID(this);
    if (!ImGui::IsPopupOpen("##file dialog")) {
        ImGui::OpenPopup("##file dialog");
        opened_ = ui.now;
    }
    // The window behind takes a moment to dim.
    if (ui.now < opened_ + 0.25) ui.wake_in(0);
    const ImVec2 window = ImGui::GetIO().DisplaySize;
    const float width = std::min(600.0F, window.x - 48);
    ImGui::SetNextWindowPos({window.x / 2, std::min(90.0F, window.y / 10)}, ImGuiCond_Always, {0.5F, 0});
    if (ImGui::BeginPopupModal(
            "##file dialog", nullptr,
            ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize)) {
        if (question_) draw_inside(ui, width);
        if (!question_) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    ImGui::PopID();
    ui.swallow_keys();
}

}  // namespace blockscope
