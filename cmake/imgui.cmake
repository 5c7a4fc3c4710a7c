# Dear ImGui, built from source with 32-bit characters; its OpenGL 3 back end; and a GL loader.
include(FetchContent)
FetchContent_Declare(imgui GIT_REPOSITORY https://github.com/ocornut/imgui.git GIT_TAG v1.90.1 GIT_SHALLOW ON)
FetchContent_MakeAvailable(imgui)

# ImGui cannot say which glyphs a frame lacked. One added line lists the characters that it draws, for WidgetFonts.
set(drawing_a_glyph "float char_width = glyph->AdvanceX * scale;")
file(READ ${imgui_SOURCE_DIR}/imgui_draw.cpp imgui_draw)
string(FIND "${imgui_draw}" "${drawing_a_glyph}" place)
if(place EQUAL -1)
    message(FATAL_ERROR "${imgui_SOURCE_DIR} does not hold Dear ImGui 1.90.1.")
endif()
string(REPLACE "${drawing_a_glyph}"
    "if (c > 0x7E && ContainerAtlas->UserData) ((ImVector<ImWchar>*)ContainerAtlas->UserData)->push_back(c); ${drawing_a_glyph}"
    imgui_draw "${imgui_draw}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/imgui_draw.cpp CONTENT "@imgui_draw@" @ONLY)

set(imgui_sources imgui.cpp imgui_tables.cpp imgui_widgets.cpp misc/cpp/imgui_stdlib.cpp)
list(TRANSFORM imgui_sources PREPEND ${imgui_SOURCE_DIR}/)
add_library(imgui STATIC ${imgui_sources} ${PROJECT_BINARY_DIR}/generated/imgui_draw.cpp)
target_include_directories(imgui SYSTEM PUBLIC ${imgui_SOURCE_DIR} ${imgui_SOURCE_DIR}/misc/cpp)
target_compile_definitions(imgui PUBLIC IMGUI_USE_WCHAR32 IMGUI_DISABLE_OBSOLETE_KEYIO)
set_target_properties(imgui PROPERTIES UNITY_BUILD OFF)

if(EMSCRIPTEN)
    # Medium precision may be 16 bits, too few to address the texture of glyphs.
    file(READ ${imgui_SOURCE_DIR}/backends/imgui_impl_opengl3.cpp back_end)
    string(REPLACE "precision mediump" "precision highp" back_end "${back_end}")
    # Nothing else draws, so the state need not be saved, and asking for it makes the page wait for the graphics card.
    string(REGEX REPLACE "// Backup GL state\n    GLenum last_active_texture.*(// Setup desired GL state)" "\\1"
        back_end "${back_end}")
    string(REGEX REPLACE "// Restore modified GL state\n    // This .*\\(void\\)bd; // Not all compilation paths use this"
        "glDisable(GL_SCISSOR_TEST);" back_end "${back_end}")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/imgui_impl_opengl3.cpp CONTENT "@back_end@" @ONLY)
    add_library(imgui_backends STATIC ${PROJECT_BINARY_DIR}/generated/imgui_impl_opengl3.cpp)
    target_include_directories(imgui_backends SYSTEM PUBLIC ${imgui_SOURCE_DIR}/backends)
    target_compile_definitions(imgui_backends PUBLIC IMGUI_IMPL_OPENGL_ES3)
    target_link_libraries(imgui_backends PUBLIC imgui)
    return()
endif()

# The distribution's own Python holds glad, whichever one comes first on the PATH. glad 1 and 2 are called differently.
find_program(GLAD_PYTHON python3 HINTS /usr/bin REQUIRED)
set(glad ${PROJECT_BINARY_DIR}/generated/glad)
if(NOT EXISTS ${glad}/src/gl.c AND NOT EXISTS ${glad}/src/glad.c)
    execute_process(COMMAND ${GLAD_PYTHON} -c "import glad; print(glad.__version__)"
        OUTPUT_VARIABLE glad_version COMMAND_ERROR_IS_FATAL ANY)
    set(glad_request --api gl:core=3.3 c)
    if(glad_version VERSION_LESS 2)
        set(glad_request --api gl=3.3 --profile core --spec gl --generator c)
    endif()
    execute_process(COMMAND ${GLAD_PYTHON} -m glad --extensions= --reproducible --quiet --out-path ${glad} ${glad_request}
        COMMAND_ERROR_IS_FATAL ANY)
endif()
file(GLOB glad_source ${glad}/src/*.c)

add_library(imgui_backends STATIC ${glad_source} ${imgui_SOURCE_DIR}/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui_backends SYSTEM PUBLIC ${imgui_SOURCE_DIR}/backends ${glad}/include)
target_compile_definitions(imgui_backends PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(imgui_backends PUBLIC imgui glfw ${CMAKE_DL_LIBS})
set_target_properties(imgui_backends PROPERTIES UNITY_BUILD OFF)
