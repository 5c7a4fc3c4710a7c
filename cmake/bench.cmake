# Each file in tests/bench is a program that measures one thing and prints it. None of them is run by ctest.
function(blockscope_benchmark name)
    add_executable(bench_${name} tests/bench/${name}.cpp)
    target_link_libraries(bench_${name} PRIVATE ${ARGN})
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    blockscope_warnings(bench_${name})
endfunction()

blockscope_benchmark(engine_speed blockscope_model_files)
blockscope_benchmark(scaling blockscope_engine)
blockscope_benchmark(settings_change blockscope_figures)
blockscope_benchmark(mark_class blockscope_course)
blockscope_benchmark(frames blockscope_shell imgui)

# What tests/web/measure.py compares the page with: its own choice of kernels takes the place of the engine's.
add_executable(bench_engine_speed_avx2 EXCLUDE_FROM_ALL tests/bench/engine_speed.cpp engine/kernels/kernels.cpp)
target_link_libraries(bench_engine_speed_avx2 PRIVATE blockscope_model_files)
target_include_directories(bench_engine_speed_avx2 PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(bench_engine_speed_avx2 PRIVATE BLOCKSCOPE_WITHOUT_AVX512)
