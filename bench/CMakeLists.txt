# Each source is one program, bench/NAME in the build folder. `--target bench` builds them all.
file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_custom_target(bench)
foreach(source ${bench_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${name} PRIVATE
        model_tag libmilter PkgConfig::ICU Threads::Threads)
    add_dependencies(bench ${name})
endforeach()
