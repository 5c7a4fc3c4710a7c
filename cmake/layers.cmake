# A layer is one folder built as one library. check_layers.cmake says which folders each may include.
add_custom_target(check_layers
    COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake VERBATIM)

function(blockscope_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                           $<$<BOOL:${BLOCKSCOPE_WERROR}>:-Werror>)
    # GCC 12 reports impossible overlaps inside std::string's own insert and operator+, and takes a coroutine's frame
    # for a class that other files can see.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-subobject-linkage>)
endfunction()

# blockscope_layer(NAME FOLDER [USES layer...] [LINKS library...] [EXCEPT regex])
function(blockscope_layer name folder)
    cmake_parse_arguments(LAYER "" "EXCEPT" "USES;LINKS" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    if(LAYER_EXCEPT)
        list(FILTER sources EXCLUDE REGEX ${LAYER_EXCEPT})
    endif()
    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_LINKS})
    blockscope_warnings(${name})
endfunction()
