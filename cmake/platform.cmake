# app/platform holds a header for each thing that platforms do differently, and a folder for each platform.
if(EMSCRIPTEN)
    set(other_platforms "posix|windows|desktop")
else()
    find_package(Threads REQUIRED)
    set(platform_libraries Threads::Threads glfw)
    if(WIN32)
        set(other_platforms "posix|web")
        list(APPEND platform_libraries dwrite winhttp)
    else()
        set(other_platforms "windows|web")
        find_package(Fontconfig REQUIRED)
        pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
        list(APPEND platform_libraries PkgConfig::curl Fontconfig::Fontconfig)
    endif()
endif()

# The one function that the engine asks of a platform.
target_sources(blockscope_engine PRIVATE ${PROJECT_SOURCE_DIR}/app/platform/${platform}/large_pages.cpp)
blockscope_layer(blockscope_platform app/platform EXCEPT "/large_pages\\.cpp$|/app/platform/(${other_platforms})/"
    USES blockscope_engine LINKS ${platform_libraries})
target_compile_definitions(blockscope_platform PRIVATE GLFW_INCLUDE_NONE)
