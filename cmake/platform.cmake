# app/platform holds a header for each thing that platforms do differently, and a folder for each platform.
find_package(Threads REQUIRED)
if(WIN32)
    set(platform windows)
    set(other_platform posix)
    set(platform_libraries dwrite winhttp)
else()
    set(platform posix)
    set(other_platform windows)
    find_package(Fontconfig REQUIRED)
    pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
    set(platform_libraries PkgConfig::curl Fontconfig::Fontconfig)
endif()

# The one function that the engine asks of a platform.
target_sources(blockscope_engine PRIVATE ${PROJECT_SOURCE_DIR}/app/platform/${platform}/large_pages.cpp)
blockscope_layer(blockscope_platform app/platform EXCEPT "/large_pages\\.cpp$|/app/platform/${other_platform}/"
    USES blockscope_engine Threads::Threads LINKS ${platform_libraries} glfw)
target_compile_definitions(blockscope_platform PRIVATE GLFW_INCLUDE_NONE)
