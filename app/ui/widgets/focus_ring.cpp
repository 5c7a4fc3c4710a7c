#include "app/ui/widgets/focus_ring.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <cmath>
#include <tuple>
#include <utility>

#include "app/ui/widgets/overlay.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {
namespace {

/// A menu takes a frame to open, another to be measured and a third to be seen.
constexpr int ring_settling_frames = 4;

/// The innermost open menu or dialog; null if there is none.
ImGuiWindow* top_popup() {
    const auto& popups = ImGui::GetCurrentContext()->OpenPopupStack;
    return popups.empty() ? nullptr : popups.back().Window;
}

bool floats_over_page(const ImGuiWindow& window) {
    return (window.RootWindow->Flags & ImGuiWindowFlags_NoBringToFrontOnFocus) == 0;
}

bool card_covers(Point point) {
    const auto& windows = ImGui::GetCurrentContext()->Windows;
    return std::any_of(windows.begin(), windows.end(), [&](const ImGuiWindow* window) {
        // ImGui keeps an unseen window of its own open near the top left.
        return window->Active && !window->IsFallbackWindow && window == window->RootWindow &&
               floats_over_page(*window) && (window->Flags & ImGuiWindowFlags_NoMouseInputs) == 0 &&
               window->Rect().Contains(to_imgui(point));
    });
}

/// A point where a click on this region changes something, and no later region lies on top.
std::optional<Point> clickable_point(const Drawing& drawing, std::size_t index) {
    const Drawing::Region& region = drawing.regions[index];
    for (const float down : {0.5F, 0.9F, 0.1F}) {
        for (const float across : {0.5F, 0.1F, 0.9F}) {
            const Point point{std::floor(region.rect.x + across * region.rect.w),
                              std::floor(region.rect.y + down * region.rect.h)};
            if (!region.rect.contains(point) || !region.at(point).is_clickable()) continue;
            if (std::none_of(drawing.regions.begin() + static_cast<std::ptrdiff_t>(index) + 1, drawing.regions.end(),
                             [&](const Drawing::Region& later) { return later.rect.contains(point); }))
                return point;
        }
    }
    return std::nullopt;
}

}  // namespace

FocusRing* FocusRing::listening() {
    return static_cast<FocusRing*>(ImGui::GetIO().UserData);
}

std::optional<Point> FocusRing::pointer() const {
    if (!current_) return std::nullopt;
    return Point{current_->aim.x + offset_.x, current_->aim.y + offset_.y};
}

void FocusRing::hide() {
    *this = {};
}

void FocusRing::press() {
    pressing_ = true;
    frames_owed_ = ring_settling_frames;
}

bool FocusRing::take_key(const KeyPress& key) {
    if (key.key == "escape" && top_popup() != nullptr && ImGui::GetTopMostPopupModal() == nullptr) {
        ImGui::ClosePopupToLevel(ImGui::GetCurrentContext()->OpenPopupStack.Size - 1, true);
        return true;
    }
    if (key.key == "tab" || key.key == "f6") {
        direction_ = key.shift ? -1 : 1;
        by_panel_ = key.key == "f6";
        ImGui::ClearActiveID();
        return true;
    }
    if (!current_) return false;
    if (key.key == "enter") {
        press();
        return true;
    }
    if (key.key == "escape") {
        hide();
        return true;
    }
    const int across = key.key == "right" ? 1 : key.key == "left" ? -1 : 0;
    const int down = key.key == "down" ? 1 : key.key == "up" ? -1 : 0;
    if (down != 0 && key.shift) {
        ImGui::SetScrollY(current_->window, current_->window->Scroll.y + 60 * static_cast<float>(down));
    } else if (down != 0 && top_popup() != nullptr) {
        direction_ = down;
    } else if ((across != 0 || down != 0) && current_->cell.x > 0) {
        const Point moved{offset_.x + static_cast<float>(across) * current_->cell.x,
                          offset_.y + static_cast<float>(down) * current_->cell.y};
        if (current_->rect.contains({current_->aim.x + moved.x, current_->aim.y + moved.y})) offset_ = moved;
    } else {
        return false;
    }
    frames_owed_ = 1;
    return true;
}

void FocusRing::begin_frame(Ui& ui) {
    pressing_ = false;
    frames_owed_ = std::max(frames_owed_ - 1, 0);
    stops_.clear();
    std::erase_if(ui.keys, [&](const KeyPress& key) { return take_key(key); });
    ImGui::GetIO().UserData = current_ || direction_ != 0 ? this : nullptr;
}

void FocusRing::add_last_widget(const std::string& name) {
    const bool disabled = (ImGui::GetCurrentContext()->CurrentItemFlags & ImGuiItemFlags_Disabled) != 0;
    // The gaps between panels can only be dragged.
    if (disabled || name.starts_with("gap ")) return;
    const ImVec2 corner = ImGui::GetItemRectMin();
    const Rect rect{corner.x, corner.y, ImGui::GetItemRectSize().x, ImGui::GetItemRectSize().y};
    stops_.push_back({name, rect, rect.centre(), {}, ImGui::GetCurrentWindowRead()});
}

void FocusRing::add_regions(const std::string& name, const Drawing& drawing) {
    for (std::size_t i = 0; i < drawing.regions.size(); ++i) {
        const std::optional<Point> aim = clickable_point(drawing, i);
        if (!aim) continue;
        const Drawing::Region& region = drawing.regions[i];
        const Hit hit = region.at(*aim);
        Stop stop{name_of_region(name, hit), region.rect, *aim, {}, ImGui::GetCurrentWindowRead()};
        if (hit.outline.w > 0 && hit.outline.w * hit.outline.h < region.rect.w * region.rect.h * 0.75F) {
            stop.cell = {hit.outline.w, hit.outline.h};
            if (region.rect.contains(hit.outline.centre())) stop.aim = hit.outline.centre();
        }
        stops_.push_back(std::move(stop));
    }
}

void FocusRing::keep_reachable_stops() {
    const ImGuiWindow* popup = top_popup();
    std::erase_if(stops_, [&](const Stop& stop) {
        if (popup != nullptr) return stop.window->RootWindow != popup;
        return !floats_over_page(*stop.window) && card_covers(stop.aim);
    });
    std::stable_partition(stops_.begin(), stops_.end(),
                          [](const Stop& stop) { return floats_over_page(*stop.window); });
}

/// Stops are made anew in every frame, so the current one is the nearest of its name, or else the nearest of all.
std::size_t FocusRing::place_of_current() const {
    const Stop& was = current_.value();
    const auto remoteness = [&](const Stop& stop) {
        return std::tuple(stop.window != was.window, stop.name != was.name,
                          std::hypot(stop.aim.x - was.aim.x, stop.aim.y - was.aim.y));
    };
    return std::min_element(stops_.begin(), stops_.end(),
                            [&](const Stop& a, const Stop& b) { return remoteness(a) < remoteness(b); }) -
           stops_.begin();
}

void FocusRing::move_on() {
    const std::size_t count = stops_.size();
    const std::size_t from = current_ ? place_of_current() : direction_ > 0 ? count - 1 : 0;
    std::size_t to = from;
    for (std::size_t tried = 0; tried < count; ++tried) {
        to = (to + (direction_ > 0 ? 1 : count - 1)) % count;
        const ImGuiWindow* window = stops_[to].window;
        if (!by_panel_ || (window != stops_[from].window && window != window->RootWindow)) break;
    }
    current_ = stops_[to];
    offset_ = {};
    arrived_ = true;
    // A scroll takes a frame more to show.
    frames_owed_ = current_->window->ScrollMax.y > 0 ? 2 : 1;
    scroll_into_view();
}

/// Figures leave out what cannot be seen, so the ring keeps some room beyond itself in view.
void FocusRing::scroll_into_view() const {
    ImGuiWindow* window = current_.value().window;
    const ImRect inner = window->InnerRect;
    const float off_centre = current_.value().aim.y - inner.GetCenter().y;
    if (window->ScrollMax.y > 0 && std::abs(off_centre) > inner.GetHeight() / 4)
        ImGui::SetScrollY(window, window->Scroll.y + off_centre);
}

void FocusRing::end_frame(Ui& ui) {
    if (listening() == nullptr) return;
    keep_reachable_stops();
    const auto depth = static_cast<std::size_t>(ImGui::GetCurrentContext()->OpenPopupStack.Size);
    if (current_ && !stops_.empty()) {
        if (depth > openers_.size()) {
            openers_.push_back(*current_);
            current_ = stops_.front();
            // A dialog that starts in its text box keeps the keys there.
            if (ImGui::GetTopMostPopupModal() != nullptr) return hide();
        } else if (depth < openers_.size()) {
            current_ = openers_.back();
            openers_.pop_back();
        }
        current_ = stops_[place_of_current()];
        if (current_->cell.x == 0) offset_ = {};
    } else if (!current_ && !stops_.empty()) {
        openers_.assign(depth, stops_.front());
    }
    if (direction_ != 0 && !stops_.empty()) move_on();
    direction_ = 0;
    by_panel_ = false;
    if (!current_) return;
    // A text box takes what is typed as soon as the ring is on it.
    if (!busy() && std::exchange(arrived_, false) && ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput) press();
    if (busy()) ui.wake_in(0);
    // A tip would cover the items that come next.
    if (depth > 0) ui.tip.clear();
    if (ui.lists_controls) ui.controls.push_back({"focus: " + current_->name, current_->rect});

    ui.speak("focus", ui.tip.empty() ? current_->name : current_->name + ". " + ui.tip);
    const Rect ring = current_->rect.inset(-2);
    paint_overlay(ui, "##focus ring", [&](Canvas& canvas) {
        canvas.outline(ring, canvas.palette.card, 5, 6);
        canvas.outline(ring, canvas.palette.attention, 2.5F, 6);
    });
}

}  // namespace blockscope
