#pragma once

#include <deque>
#include <string>
#include <vector>

#include "app/ui/frame/ui.h"

struct GLFWwindow;

namespace blockscope {

/// Holds the window's events and hands them to ImGui one press or release a frame. ImGui 1.86 only samples its input,
/// so at a low frame rate it would lose quick taps and clicks.
class InputQueue {
public:
    explicit InputQueue(GLFWwindow* window);
    InputQueue(const InputQueue&) = delete;
    InputQueue& operator=(const InputQueue&) = delete;

    /// Call between the back end's NewFrame and ImGui's. `to_points` converts the window's coordinates.
    /// Returns whether the pointer was moved or clicked.
    bool feed(Ui& ui, float to_points);
    bool empty() const { return events_.empty(); }

private:
    struct Event {
        enum class Kind { Move, Button, Wheel, Key, Character, Drop, Redraw };
        Kind kind = Kind::Redraw;
        Point point;
        int code = 0;
        int scancode = 0;
        int action = 0;
        int modifiers = 0;
        std::string path;
    };
    static void push(GLFWwindow* window, Event event);

    GLFWwindow* window_;
    std::deque<Event> events_;
    Point pointer_;
    std::array<bool, 3> buttons_{};
};

}  // namespace blockscope
