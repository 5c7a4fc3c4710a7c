find_package(Catch2 REQUIRED)

add_library(test_main OBJECT tests/support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_include_directories(test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests)

# One program per folder of tests/, so that a layer is tested without those above it.
function(blockscope_tests folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/${folder}/*.cpp)
    if(NOT sources)
        return()
    endif()
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_main ${ARGN})
    # Catch2's macros take several times longer to compile when optimised, and the work is done in the libraries.
    target_compile_options(${folder}_tests PRIVATE -O0)
    target_compile_definitions(${folder}_tests PRIVATE BLOCKSCOPE_TEST_DIR="${PROJECT_SOURCE_DIR}/tests")
    blockscope_warnings(${folder}_tests)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

target_compile_options(test_main PRIVATE -O0)
blockscope_tests(engine blockscope_model_files nlohmann_json::nlohmann_json)

# Built only for tests/reference/check_real_models.py.
add_executable(real_model_probe EXCLUDE_FROM_ALL tests/reference/real_model_probe.cpp)
target_link_libraries(real_model_probe PRIVATE blockscope_session nlohmann_json::nlohmann_json)
blockscope_warnings(real_model_probe)

# Helpers that start the built program.
add_library(test_program STATIC tests/support/program.cpp)
target_include_directories(test_program PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_program PUBLIC blockscope_platform)
target_compile_definitions(test_program PUBLIC BLOCKSCOPE_PROGRAM="$<TARGET_FILE:blockscope>")
blockscope_warnings(test_program)

blockscope_tests(app blockscope_worksheet test_program nlohmann_json::nlohmann_json)
blockscope_tests(ui blockscope_course test_program PkgConfig::stb nlohmann_json::nlohmann_json X11)
# Xlib's macros would reach every file of the batch.
set_source_files_properties(tests/ui/x_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_test(NAME ui_without_threads COMMAND ui_tests ~[threads]~[.])
set_tests_properties(ui_without_threads PROPERTIES ENVIRONMENT BLOCKSCOPE_TEST_WITHOUT_THREADS=1)
foreach(suite app_tests ui_tests)
    if(TARGET ${suite})
        add_dependencies(${suite} blockscope)
    endif()
endforeach()

add_executable(monkey tests/monkey/monkey.cpp)
target_include_directories(monkey PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(monkey PRIVATE blockscope_ui imgui)
blockscope_warnings(monkey)
add_test(NAME monkey COMMAND monkey)
add_test(NAME monkey_without_threads COMMAND monkey 1000 2)

add_test(NAME layers COMMAND ${CMAKE_COMMAND} -Dcheck=${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
    -Dscratch=${PROJECT_BINARY_DIR}/layers-test -P ${PROJECT_SOURCE_DIR}/tests/layers/check_test.cmake)
