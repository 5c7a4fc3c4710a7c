cmake_minimum_required(VERSION 3.22)
project(blockscope VERSION 0.1.0 LANGUAGES C CXX)

option(BLOCKSCOPE_TESTS "Build the tests and benchmarks" ON)
option(BLOCKSCOPE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# Most of a file's compile time goes on library headers, so files are compiled in batches. Turn this off for quicker
# rebuilds after a small edit.
option(BLOCKSCOPE_BATCHED "Compile several source files as one unit" ON)
set(CMAKE_UNITY_BUILD ${BLOCKSCOPE_BATCHED})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

if(EMSCRIPTEN)
    set(platform web)
    add_compile_options(-fwasm-exceptions -msimd128 $<$<COMPILE_LANGUAGE:CXX>:-fexperimental-library>)
    # The limits on nesting are set for Linux's stack of 8 MiB.
    add_link_options(-fwasm-exceptions -Wno-version-check -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB)
elseif(WIN32)
    set(platform windows)
else()
    set(platform posix)
endif()

include(cmake/layers.cmake)
include(cmake/libraries.cmake)
include(cmake/engine.cmake)
include(cmake/platform.cmake)
include(cmake/app.cmake)

if(BLOCKSCOPE_TESTS)
    enable_testing()
    include(cmake/test_programs.cmake)
endif()

if(NOT platform STREQUAL posix)
    include(cmake/${platform}.cmake)
    return()
endif()

if(BLOCKSCOPE_TESTS)
    include(cmake/tests.cmake)
    include(cmake/bench.cmake)
    include(cmake/fuzz.cmake)
endif()

include(cmake/package.cmake)
