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

add_library(ui_driver STATIC tests/support/driver.cpp tests/support/x_server.cpp)
target_link_libraries(ui_driver PUBLIC test_program nlohmann_json::nlohmann_json PRIVATE X11)
blockscope_warnings(ui_driver)
# Xlib's macros would reach every file of a batch.
set_target_properties(ui_driver PROPERTIES UNITY_BUILD OFF)

blockscope_tests(ui blockscope_course ui_driver stb)
add_test(NAME ui_without_threads COMMAND ui_tests ~[threads]~[.])
set_tests_properties(ui_without_threads PROPERTIES ENVIRONMENT BLOCKSCOPE_TEST_WITHOUT_THREADS=1)
# They need Wine and the Windows program, so .ci/windows runs them.
blockscope_test_program(wine_tests FOLDERS wine LINKS ui_driver)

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
