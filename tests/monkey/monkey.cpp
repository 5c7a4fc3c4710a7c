// monkey [ACTIONS] [SEED]: works the whole interface at random, with no display, and fails on a crash, an ImGui
// assertion, an escaped exception or a mark that is not a number. It uses a scratch home folder, and cancels every file
// dialog.
#include <fmt/core.h>
#include <imgui.h>

#include <cmath>
#include <cstdlib>

#include "app/session/settings/settings.h"
#include "app/ui/frame/workspace.h"
#include "engine/base/random.h"
#include "engine/base/text.h"
#include "support/scratch_home.h"

using namespace blockscope;

namespace {

class CheckingPainter final : public Painter {
public:
    void paint(const Drawing& drawing) override {
        for (const auto& mark : drawing.marks) {
            const auto* box = std::get_if<Drawing::Box>(&mark);
            const auto* text = std::get_if<Drawing::Text>(&mark);
            if ((box != nullptr && !std::isfinite(box->rect.right() + box->rect.bottom())) ||
                (text != nullptr && !(text->style.size > 0 && std::isfinite(text->at.x + text->at.y)))) {
                throw std::logic_error("A mark has no finite place or size.");
            }
        }
    }
};

class Monkey {
public:
    explicit Monkey(Index seed) : session_(Scene{}, {}, seed % 2 == 0 ? Threads::Off : Threads::On), random_(seed) {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        unsigned char* pixels = nullptr;
        int side = 0;
        ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &side, &side);
        frame();
    }
    Monkey(const Monkey&) = delete;
    Monkey& operator=(const Monkey&) = delete;
    ~Monkey() { ImGui::DestroyContext(); }

    void act() {
        const auto dialog = std::find_if(controls_.begin(), controls_.end(),
                                         [](const Control& control) { return control.name == "dialog cancel"; });
        const Index draw = random_.below(100);
        if (dialog != controls_.end()) return click(*dialog);
        if (draw < 54 && !controls_.empty()) return click(some_control());
        if (draw < 57 && !controls_.empty()) return drag(some_control());
        if (draw < 60) return click({"a random place", {some_point().x, some_point().y, 1, 1}});
        if (draw < 80) return press();
        if (draw < 92) return change_setting();
        if (draw < 94) return type();
        if (draw < 95) return paste();
        if (draw < 97) return turn_wheel();
        if (draw < 98) return leave_window();
        size_ = {static_cast<float>(640 + random_.below(1400)), static_cast<float>(480 + random_.below(700))};
        last_ = fmt::format("resize to {} × {}", size_.x, size_.y);
        frame();
    }

    std::string state() const {
        std::string text = "after " + last_ + " in";
        for (const auto& [key, value] : session_.scene().values()) text += fmt::format(" --set '{}={}'", key, value);
        return text;
    }

private:
    template <class Item>
    const Item& one_of(const std::vector<Item>& items) {
        return items[random_.below(std::ssize(items))];
    }

    /// Cells outnumber buttons many times over, so most draws of one are thrown back.
    Control some_control() {
        while (true) {
            const Control& control = one_of(controls_);
            if (control.name.find("cell=") == std::string::npos || random_.below(8) == 0) return control;
        }
    }

    void click(const Control& target) {
        last_ = "click on " + target.name;
        workspace_.focus_ring.hide();
        ImGui::GetIO().MousePos = {target.rect.centre().x, target.rect.centre().y};
        for (const bool down : {false, true, false}) {
            ImGui::GetIO().MouseDown[0] = down;
            frame();
        }
        frame();
    }

    Point some_point() {
        return {static_cast<float>(random_.uniform()) * size_.x, static_cast<float>(random_.uniform()) * size_.y};
    }

    void drag(const Control& target) {
        last_ = "drag from " + target.name;
        const Point start = target.rect.centre();
        const Point end = some_point();
        for (const auto& [place, down] :
             {std::pair(start, false), {start, true}, {some_point(), true}, {end, true}, {end, false}}) {
            ImGui::GetIO().MousePos = {place.x, place.y};
            ImGui::GetIO().MouseDown[0] = down;
            frame();
        }
    }

    void press() {
        const std::string key =
            one_of<std::string>({"left", "right", "right", "up", "down", "home", "end", "space", "escape",  "escape",
                                 "n",    "p",     "l",     "h",  "t",    "f",    "s",   "1",     "2",       "3",
                                 "4",    "z",     "y",     "f1", "f5",   "b",    "tab", "enter", "page-up", "page-down",
                                 "f6",   "+",     "-",     "c",  "d",    "e",    "/"});
        const bool ctrl = key == "z" || key == "y" || key == "d" || key == "e" || random_.below(6) == 0;
        last_ = "key " + key;
        frame({{key, ctrl, random_.below(4) == 0}});
        // As in the window, the focus ring stands in for the pointer.
        FocusRing& ring = workspace_.focus_ring;
        do {
            if (const std::optional<Point> pointer = ring.pointer()) {
                ImGui::GetIO().MousePos = {pointer->x, pointer->y};
                ImGui::GetIO().MouseDown[0] = ring.pressing();
            }
            frame();
        } while (ring.busy());
        ImGui::GetIO().MouseDown[0] = false;
    }

    void change_setting() {
        const Setting& setting = one_of(all_settings());
        std::string value = one_of<std::string>({"", "0", "1", "2", "3", "4", "6", "8", "0.5", "-1", "1e30",
                                                 "layer1.attn", "embed[0,0,0]=1e30", "é<", "40", "96", "block=parallel",
                                                 "layer1.attn.head1", "final_norm=0"});
        if (setting.kind == Setting::Kind::Choice) value = one_of(setting.choices);
        if (setting.key == "model") value = one_of(session_.library().models())->name;
        if (setting.key == "page") value = one_of<std::string>({"start", "panels", "why", value});
        last_ = fmt::format("setting {}={}", setting.key, value);
        session_.apply(setting.key == "model" ? changes_to_open(session_.scene(), value)
                                              : Changes{{setting.key, value}});
        frame();
    }

    void type() {
        last_ = "typing";
        ImGui::GetIO().AddInputCharactersUTF8(
            one_of<std::string>({"2", " the", "0-1, 2-3", "é", "%s", " BAC", "##", "日本🦊"}).c_str());
        frame();
    }

    void paste() {
        last_ = "pasting";
        ImGui::SetClipboardText(one_of<std::string>({"a\r\nb\n", "\t🦊\x01", "\xFF"}).c_str());
        for (const bool down : {true, false}) {
            ImGui::GetIO().AddKeyEvent(ImGuiMod_Ctrl, down);
            ImGui::GetIO().AddKeyEvent(ImGuiKey_V, down);
            frame();
        }
    }

    void leave_window() {
        last_ = "leaving the window";
        ImGui::GetIO().MousePos = {-FLT_MAX, -FLT_MAX};
        frame();
    }

    void turn_wheel() {
        last_ = "the wheel";
        ImGui::GetIO().MouseWheel = static_cast<float>(random_.symmetric(6));
        frame();
    }

    void frame(std::vector<KeyPress> keys = {}) {
        Ui ui{session_, fonts_, painter_, motion_};
        ui.now = now_ += 0.1;
        ui.keys = std::move(keys);
        ui.lists_controls = ui.has_input = true;
        ImGui::GetIO().DisplaySize = {size_.x, size_.y};
        ImGui::NewFrame();
        workspace_.frame(ui, {0, 0, size_.x, size_.y});
        ImGui::Render();
        controls_ = std::move(ui.controls);
        session_.scheduler().work_for(0.005);
    }

    /// Even seeds have no threads.
    Session session_;
    Random random_;
    Fonts fonts_;
    CheckingPainter painter_;
    Motion motion_;
    Workspace workspace_;
    Point size_{1280, 720};
    double now_ = 0;
    std::vector<Control> controls_;
    std::string last_;
};

}  // namespace

int main(int count, char** words) try {
    const Index actions = count > 1 ? parse_integer(words[1]).value() : 2000;
    const Index seed = count > 2 ? parse_integer(words[2]).value() : 1;
    const ScratchHome home;

    Monkey monkey(seed);
    for (Index action = 1; action <= actions; ++action) {
        try {
            monkey.act();
        } catch (const std::exception& error) {
            throw std::runtime_error(fmt::format("Action {}, {}\n{}", action, monkey.state(), error.what()));
        }
    }
    fmt::print("{} actions from seed {}: no fault.\n", actions, seed);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
