#pragma once

#include "app/draw/canvas/geometry.h"

struct GLFWwindow;

namespace blockscope {

/// Starts GLFW, and opens a window whose OpenGL 3.3 is current and loaded. `size` is in points, or empty for one that
/// suits the screen. Throws an InputError that says what to do if there is no display or no OpenGL.
GLFWwindow* open_gl_window(Point size, bool visible);

/// Another window, not yet shown, whose OpenGL shares its objects with that of `first`. Throws an InputError.
GLFWwindow* open_window_beside(GLFWwindow* first, const char* title);

Point pixels_of(GLFWwindow* window);

}  // namespace blockscope
