#include "app/shell/display.h"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <stb_image.h>

#include "app/draw/export/svg.h"
#include "app/platform/clipboard.h"
#include "app/platform/environment.h"
#include "app/shell/opengl.h"
#include "app/shell/packaged.h"
#include "app/shell/theme.h"

namespace blockscope {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

Point size_for_screen() {
    Point size{1600, 900};
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return size;
    int width = 0;
    int height = 0;
    float scale = 1;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    if (width <= 0 || height <= 0) return size;
    return {std::min(size.x, static_cast<float>(width) / scale), std::min(size.y, static_cast<float>(height) / scale)};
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
    if (size.x <= 0) size = {0.8F * size_for_screen().x, 0.8F * size_for_screen().y};
#endif
    if (size.x <= 0) size = size_for_screen();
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

Display::Display(const Fonts& fonts, Point size, bool visible)
    : window_(open_window(size, visible)), widget_fonts_(fonts) {
    if (window_ == nullptr) window_ = open_window_in_software(size, visible);
    set_window_icon(window_);
    glfwSetWindowSizeLimits(window_, 640, 480, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    if (!load_opengl()) {
        glfwTerminate();
        throw InputError("The graphics driver's OpenGL cannot be loaded. Start with LIBGL_ALWAYS_SOFTWARE=1.");
    }

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    // A blinking caret would keep the window from sleeping.
    ImGui::GetIO().ConfigInputTextCursorBlink = false;
    ImGui_ImplGlfw_InitForOpenGL(window_, false);
    ImGui::GetIO().ClipboardUserData = &pasted_;
    ImGui::GetIO().GetClipboardTextFn = [](void* pasted) {
        return (*static_cast<std::string*>(pasted) = clipboard_text()).c_str();
    };
    ImGui::GetIO().SetClipboardTextFn = [](void* /*pasted*/, const char* text) { set_clipboard_text(text); };
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Display::~Display() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwDestroyWindow(window_);
    glfwTerminate();
}

Point Display::pixels() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<float>(width), static_cast<float>(height)};
}

float Display::native_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return std::max(scale, 1.0F);
}

float Display::pointer_scale() const {
    int width = 0;
    glfwGetWindowSize(window_, &width, nullptr);
    return width > 0 ? pixels().x / static_cast<float>(width) : 1;
}

bool Display::draw(Point pixels, float scale, const Palette& palette, const std::function<void()>& start,
                   const std::function<void(Rect)>& build) {
    ImGui_ImplOpenGL3_NewFrame();
    widget_fonts_.prepare(scale);
    apply_theme(palette);
    ImGui_ImplGlfw_NewFrame();

    // ImGui works in points throughout, so that nothing above this layer knows the scale.
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {(pixels.x + 0.01F) / scale, (pixels.y + 0.01F) / scale};
    io.DisplayFramebufferScale = {scale, scale};
    io.DeltaTime = std::max(io.DeltaTime, 1e-6F);
    start();
    build({0, 0, pixels.x / scale, pixels.y / scale});
    ImGui::Render();

    glViewport(0, 0, static_cast<GLsizei>(pixels.x), static_cast<GLsizei>(pixels.y));
    glClearColor(palette.page.r / 255.0F, palette.page.g / 255.0F, palette.page.b / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    return !widget_fonts_.note_missing();
}

std::string Display::capture(Point pixels, const std::function<void()>& draw_frames) {
    const auto width = static_cast<int>(pixels.x);
    const auto height = static_cast<int>(pixels.y);
    GLint largest = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    if (std::max(width, height) > largest) {
        throw InputError(fmt::format("A picture of {} × {} pixels is over this display's limit of {} a side.", width,
                                     height, largest));
    }
    GLuint frame = 0;
    GLuint colours = 0;
    glGenFramebuffers(1, &frame);
    glGenRenderbuffers(1, &colours);
    glBindRenderbuffer(GL_RENDERBUFFER, colours);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB8, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, frame);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colours);
    draw_frames();

    std::vector<Colour> image(static_cast<std::size_t>(width) * height);
    for (int row = 0; row < height; ++row)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     &image[static_cast<std::size_t>(row) * width]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteRenderbuffers(1, &colours);
    glDeleteFramebuffers(1, &frame);
    return to_png(image, width, height);
}

}  // namespace blockscope
