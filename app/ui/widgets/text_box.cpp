#include "app/ui/widgets/text_box.h"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/ui/widgets/widgets.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

/// Unicode leaves the 32 code points from here to a program's inner use. They stand for the 32 control characters.
constexpr char32_t first_stand_in = 0xFDD0;

enum class LineEnds { Break, Show, JoinPasted };

bool is_stand_in(char32_t character) {
    return character >= first_stand_in && character < first_stand_in + ' ';
}

std::string with_stand_ins(std::string_view text, LineEnds line_ends) {
    std::string held;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = next_character(text, at);
        const bool control = character < ' ' && (character != '\n' || line_ends != LineEnds::Break);
        held += to_utf8(control ? first_stand_in + character : is_stand_in(character) ? U'\uFFFD' : character);
    }
    return held;
}

std::string without_stand_ins(std::string_view held) {
    std::string text;
    for (std::size_t at = 0; at < held.size();) {
        const char32_t character = next_character(held, at);
        text += to_utf8(is_stand_in(character) ? character - first_stand_in : character);
    }
    return text;
}

std::string as_pasted(std::string_view clipboard, LineEnds line_ends) {
    std::string text;
    for (const char byte : clipboard) {
        if (byte == '\n' && text.ends_with('\r')) text.pop_back();
        text += byte;
    }
    if (line_ends == LineEnds::JoinPasted) {
        while (text.ends_with('\n')) text.pop_back();
        std::ranges::replace(text, '\n', ' ');
    }
    return with_stand_ins(text, line_ends);
}

/// While it lives, ImGui pastes text with stand-ins, and copies it without.
class BoxClipboard {
public:
    explicit BoxClipboard(LineEnds line_ends) : line_ends_(line_ends) {
        io_.ClipboardUserData = this;
        io_.GetClipboardTextFn = [](void* self) { return static_cast<BoxClipboard*>(self)->paste(); };
        io_.SetClipboardTextFn = [](void* self, const char* held) { static_cast<BoxClipboard*>(self)->copy(held); };
    }
    BoxClipboard(const BoxClipboard&) = delete;
    BoxClipboard& operator=(const BoxClipboard&) = delete;
    ~BoxClipboard() {
        io_.ClipboardUserData = owner_;
        io_.GetClipboardTextFn = get_;
        io_.SetClipboardTextFn = set_;
    }

private:
    const char* paste() {
        const char* clipboard = get_(owner_);
        if (clipboard == nullptr) return nullptr;
        pasted_ = as_pasted(clipboard, line_ends_);
        return pasted_.c_str();
    }
    void copy(const char* held) const { set_(owner_, without_stand_ins(held).c_str()); }

    ImGuiIO& io_ = ImGui::GetIO();
    void* owner_ = io_.ClipboardUserData;
    const char* (*get_)(void*) = io_.GetClipboardTextFn;
    void (*set_)(void*, const char*) = io_.SetClipboardTextFn;
    LineEnds line_ends_;
    std::string pasted_;
};

bool edit_text(Ui& ui, const std::string& name, const char* hint, std::string& text, ImGuiInputTextFlags flags,
               Point size, LineEnds line_ends) {
    // ImGui edits a copy of its own, and would write that back.
    const ImGuiInputTextCallback reload = [](ImGuiInputTextCallbackData* box) {
        const std::string& wanted = *static_cast<const std::string*>(box->UserData);
        if (wanted != box->Buf) {
            box->DeleteChars(0, box->BufTextLen);
            box->InsertChars(0, wanted.c_str());
        }
        return 0;
    };
    if (ui.texts_replaced) flags |= ImGuiInputTextFlags_CallbackAlways;
    std::string before = with_stand_ins(text, line_ends);
    std::string held = before;
    const std::string label = "##" + name;
    const BoxClipboard clipboard(line_ends);
    const bool result = line_ends == LineEnds::Break
                            ? ImGui::InputTextMultiline(label.c_str(), &held, to_imgui(size), flags, reload, &before)
                            : ImGui::InputTextWithHint(label.c_str(), hint, &held, flags, reload, &before);
    if (held != before) text = without_stand_ins(held);
    return result;
}

}  // namespace

bool text_box(Ui& ui, const std::string& name, const char* hint, std::string& text, ImGuiInputTextFlags flags,
              Point size) {
    // ImGui would put back the text that the box had when it was clicked.
    if (ImGui::IsKeyPressed(ImGuiKey_Escape) && ImGui::GetActiveID() == ImGui::GetID(("##" + name).c_str()))
        ImGui::ClearActiveID();
    return edit_text(ui, name, hint, text, flags, size, size.y > 0 ? LineEnds::Break : LineEnds::JoinPasted);
}

bool value_box(Ui& ui, const std::string& name, std::string& text, ImGuiInputTextFlags flags) {
    return edit_text(ui, name, "", text, flags, {}, LineEnds::JoinPasted);
}

bool verbatim_box(Ui& ui, const std::string& name, const char* hint, std::string& text, ImGuiInputTextFlags flags) {
    return edit_text(ui, name, hint, text, flags, {}, LineEnds::Show);
}

float width_in_box(std::string_view text) {
    return ImGui::CalcTextSize(with_stand_ins(text, LineEnds::Show).c_str()).x;
}

char32_t sign_in_box(char32_t character) {
    if (!is_stand_in(character)) return character;
    const char32_t control = character - first_stand_in;
    return control == '\n' ? U'↵' : control == '\t' ? U'⇥' : control;
}

}  // namespace blockscope
