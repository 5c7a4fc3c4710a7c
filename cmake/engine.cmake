blockscope_layer(blockscope_engine engine
    USES fmt::fmt
    LINKS Eigen3::Eigen FastFloat::fast_float nlohmann_json::nlohmann_json libutf8proc minizip oniguruma)

# The hot loops are built once more for each newer instruction set; engine/kernels/kernels.cpp picks one at run time.
file(GLOB kernel_loops CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/kernels/loops/*.cpp)
# A row must round alike in every loop. Clang's "fast" leaves some products unfused, as where a sanitizer adds a check.
set(contract fast)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT EMSCRIPTEN)
    set(contract on)
endif()
set_source_files_properties(${kernel_loops} PROPERTIES
    COMPILE_OPTIONS "-O3;-ffp-contract=${contract};-fno-math-errno;-fno-trapping-math")

function(blockscope_kernel_build name)
    add_library(kernels_${name} OBJECT ${kernel_loops})
    target_compile_options(kernels_${name} PRIVATE ${ARGN})
    target_compile_definitions(kernels_${name} PRIVATE BLOCKSCOPE_KERNEL_BUILD=${name})
    target_include_directories(kernels_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    blockscope_warnings(kernels_${name})
    target_sources(blockscope_engine PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    blockscope_kernel_build(avx2 -mavx2 -mfma -mf16c)
    blockscope_kernel_build(avx512 -mavx2 -mfma -mf16c -mavx512f -mavx512vl -mprefer-vector-width=256)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/engine/kernels/kernels.cpp PROPERTIES
        COMPILE_DEFINITIONS BLOCKSCOPE_X86_KERNELS)
endif()
