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
