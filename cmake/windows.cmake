# What makes the program a Windows one, and the tests that are built for Windows.
enable_language(RC)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(resources ${PROJECT_BINARY_DIR}/generated/blockscope.rc)
configure_file(${packaging}/blockscope.rc.in ${resources} @ONLY)
set_source_files_properties(${resources} PROPERTIES
    OBJECT_DEPENDS "${packaging}/blockscope.ico;${packaging}/blockscope.manifest")
target_sources(blockscope PRIVATE ${resources})
set_target_properties(blockscope PROPERTIES WIN32_EXECUTABLE ON)

if(BLOCKSCOPE_TESTS)
    blockscope_test_program(platform_tests FOLDERS windows
        FILES app/platform/scheduler_test.cpp app/platform/storage_test.cpp app/session/hub/hub_test.cpp
        LINKS blockscope_session ws2_32)
    add_test(NAME platform COMMAND platform_tests)
endif()
