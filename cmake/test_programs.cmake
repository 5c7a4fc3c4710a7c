add_library(test_main OBJECT tests/support/main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)
target_include_directories(test_main PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/tests/support/${platform})
target_compile_options(test_main PRIVATE -O0)

# blockscope_test_program(NAME FOLDERS folder... [FILES file...] LINKS library...), all under tests/.
function(blockscope_test_program name)
    cmake_parse_arguments(TESTS "" "" "FOLDERS;FILES;LINKS" ${ARGN})
    list(TRANSFORM TESTS_FOLDERS REPLACE "(.+)" "tests/\\1/*.cpp")
    list(TRANSFORM TESTS_FILES PREPEND tests/)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${TESTS_FOLDERS})
    add_executable(${name} ${sources} ${TESTS_FILES})
    target_link_libraries(${name} PRIVATE test_main ${TESTS_LINKS})
    # Catch2's macros take several times longer to compile when optimised, and the work is done in the libraries.
    target_compile_options(${name} PRIVATE -O0)
    target_compile_definitions(${name} PRIVATE BLOCKSCOPE_TEST_DIR="${PROJECT_SOURCE_DIR}/tests")
    blockscope_warnings(${name})
endfunction()

# One program per folder of tests/, so that a layer is tested without those above it.
function(blockscope_tests folder)
    blockscope_test_program(${folder}_tests FOLDERS ${folder} LINKS ${ARGN})
    add_test(NAME ${folder} COMMAND ${folder}_tests)
endfunction()

blockscope_tests(engine blockscope_model_files nlohmann_json::nlohmann_json)
