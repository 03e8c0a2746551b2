# Each fuzz_NAME.c is a libFuzzer target, with its seeds in seeds/NAME. CTest replays the seeds,
# with any compiler. To search for new inputs:
#
#   CC=clang cmake -S . -B build/fuzz -DMAILVANE_TESTS=ON -DMAILVANE_FUZZ=ON \
#       -DMAILVANE_SANITIZE=address,undefined
#   cmake --build build/fuzz --target fuzz_NAME && mkdir -p build/fuzz/found/NAME
#   build/fuzz/fuzz_NAME -max_total_time=600 build/fuzz/found/NAME tests/fuzz/seeds/NAME

add_library(fuzz_support STATIC ../unit/message/feeding.c)
target_link_libraries(fuzz_support PUBLIC trainer_cli)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${fuzzers})
    get_filename_component(target ${source} NAME_WE)
    string(REGEX REPLACE "^fuzz_" "" name ${target})
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    if(NOT seeds)
        message(FATAL_ERROR "${target} has no seeds in tests/fuzz/seeds/${name}")
    endif()
    add_executable(${target} ${source})
    target_compile_definitions(${target} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${target} PRIVATE fuzz_support milter_daemon)
    if(MAILVANE_FUZZ)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${target} PRIVATE replay.c)
    endif()
    add_test(NAME ${target} COMMAND ${target} ${seeds})
endforeach()
