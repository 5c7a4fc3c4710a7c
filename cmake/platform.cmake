# app/platform holds a header for each thing that platforms do differently, and a folder for each platform.
set(platform posix)
find_package(Fontconfig REQUIRED)
find_package(Threads REQUIRED)
find_package(glfw3 REQUIRED)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
set(platform_libraries PkgConfig::curl Fontconfig::Fontconfig glfw)

# The one function that the engine asks of a platform.
target_sources(blockscope_engine PRIVATE ${PROJECT_SOURCE_DIR}/app/platform/${platform}/large_pages.cpp)
blockscope_layer(blockscope_platform app/platform EXCEPT "/large_pages\\.cpp$"
    USES blockscope_engine Threads::Threads LINKS ${platform_libraries})
target_compile_definitions(blockscope_platform PRIVATE GLFW_INCLUDE_NONE)
