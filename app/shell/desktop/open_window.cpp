#include "app/shell/desktop/open_window.h"

#include <fmt/core.h>
#include <stb_image.h>

#include "app/platform/environment.h"
#include "app/shell/opengl.h"
#include "app/shell/packaged.h"
#include "engine/base/error.h"

namespace blockscope {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

Point size_for_screen(float share) {
    const Point size{1600 * share, 900 * share};
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return size;
    int width = 0;
    int height = 0;
    float scale = 1;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    if (width <= 0 || height <= 0) return size;
    return {std::min(size.x, share * static_cast<float>(width) / scale),
            std::min(size.y, share * static_cast<float>(height) / scale)};
}

/// Starts GLFW and opens a window. Null if OpenGL 3.3 is not to be had.
GLFWwindow* open_window(Point size, bool visible) {
    if (glfwInit() == GLFW_FALSE) {
        throw InputError(fmt::format(
            "There is no display to open a window on ({}).\nOnly the window and --screenshot need one. Every "
            "other command works without: "
            "try \"blockscope eval\", or \"blockscope figure --panel dataflow --out flow.svg\". See --help "
            "for the rest.",
            last_glfw_error()));
    }
#ifdef _WIN32
    // Windows would leave a window of the screen's size where it falls, with its foot under the taskbar.
    glfwWindowHint(GLFW_MAXIMIZED, size.x <= 0 && visible ? GLFW_TRUE : GLFW_FALSE);
    if (size.x <= 0) size = size_for_screen(0.8F);
#endif
    if (size.x <= 0) size = size_for_screen(1);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "blockscope");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "blockscope");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "blockscope");
#endif
    return glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), "Blockscope", nullptr, nullptr);
}

#ifdef _WIN32
GLFWwindow* open_window_in_software(Point /*size*/, bool /*visible*/) {
    const std::string reason = last_glfw_error();
    glfwTerminate();
    throw InputError(fmt::format(
        "The graphics driver gave no window with OpenGL 3.3 ({}).\n"
        "Install the driver from the maker of this computer, or put Mesa's opengl32.dll beside blockscope.exe.",
        reason));
}
#else
GLFWwindow* open_window_in_software(Point size, bool visible) {
    const std::string reason = last_glfw_error();
    // The driver is chosen when the display is opened, so GLFW has to start again.
    glfwTerminate();
    set_environment_variable("LIBGL_ALWAYS_SOFTWARE", "1");
    set_environment_variable("GALLIUM_DRIVER", "llvmpipe");
    set_environment_variable("__GLX_VENDOR_LIBRARY_NAME", "mesa");
    if (GLFWwindow* window = open_window(size, visible)) {
        fmt::print(stderr, "blockscope: The graphics driver gave no OpenGL 3.3, so Mesa's software renderer draws.\n");
        return window;
    }
    glfwTerminate();
    throw InputError(fmt::format(
        "Neither the graphics driver nor Mesa's software renderer gave a window with OpenGL 3.3 ({}).\n"
        "Install Mesa (on Debian and Ubuntu: sudo apt install libgl1 libglx-mesa0 libgl1-mesa-dri), and unset "
        "MESA_GL_VERSION_OVERRIDE if it is set. \"blockscope figure\" draws SVG files without OpenGL.",
        reason));
}
#endif

/// Wayland and macOS ignore this, and take the icon from the installed application.
void set_window_icon(GLFWwindow* window) {
    const std::string_view png = find_asset(packaged_files(), "icon");
    GLFWimage icon{};
    icon.pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                                        &icon.width, &icon.height, nullptr, STBI_rgb_alpha);
    if (icon.pixels != nullptr) glfwSetWindowIcon(window, 1, &icon);
    stbi_image_free(icon.pixels);
}

}  // namespace

GLFWwindow* open_gl_window(Point size, bool visible) {
    GLFWwindow* window = open_window(size, visible);
    if (window == nullptr) window = open_window_in_software(size, visible);
    set_window_icon(window);
    glfwSetWindowSizeLimits(window, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    if (load_opengl()) return window;
    glfwTerminate();
    throw InputError("The graphics driver's OpenGL cannot be loaded. Start with LIBGL_ALWAYS_SOFTWARE=1.");
}

GLFWwindow* open_window_beside(GLFWwindow* first, const char* title) {
    // The other hints are still those of the first window.
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_MAXIMIZED, GLFW_FALSE);
    // Windows keeps a full-screen window above all ordinary ones.
    glfwWindowHint(GLFW_FLOATING, GLFW_TRUE);
    const Point size = size_for_screen(0.7F);
    GLFWwindow* window = glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y), title, nullptr, first);
    if (window == nullptr) throw InputError(fmt::format("The system gave no second window ({}).", last_glfw_error()));
    set_window_icon(window);
    glfwSetWindowSizeLimits(window, 480, 270, GLFW_DONT_CARE, GLFW_DONT_CARE);
    // Only the first window waits for its monitor, or each frame would wait twice.
    glfwMakeContextCurrent(window);
    glfwSwapInterval(0);
    glfwMakeContextCurrent(first);
    return window;
}

Point pixels_of(GLFWwindow* window) {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window, &width, &height);
    return {static_cast<float>(width), static_cast<float>(height)};
}

}  // namespace blockscope
