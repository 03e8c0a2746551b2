cmake_minimum_required(VERSION 3.18)
project(mailvane VERSION 1.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(MAILVANE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")
option(MAILVANE_WERROR "Treat warnings as errors" OFF)
option(MAILVANE_TESTS "Build the tests" OFF)
option(MAILVANE_FUZZ "Build the fuzz targets with libFuzzer; needs clang" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE MAILVANE_VERSION="${PROJECT_VERSION}")
# Fused multiply-adds round differently, and a verdict must not depend on the CPU.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -ffp-contract=off -fno-math-errno)
add_link_options(-Wl,--as-needed)
if(MAILVANE_WERROR)
    add_compile_options(-Werror)
endif()
if(MAILVANE_SANITIZE)
    add_compile_options(-fsanitize=${MAILVANE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer -g)
    add_link_options(-fsanitize=${MAILVANE_SANITIZE})
endif()
if(MAILVANE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(GMIME REQUIRED IMPORTED_TARGET gmime-3.0)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET lapacke openblas)
pkg_check_modules(XML REQUIRED IMPORTED_TARGET libxml-2.0)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)

# Upstream's libmilter has no pkg-config file.
find_path(MILTER_INCLUDE_DIR libmilter/mfapi.h REQUIRED)
find_library(MILTER_LIBRARY milter REQUIRED)
add_library(libmilter INTERFACE)
target_include_directories(libmilter SYSTEM INTERFACE ${MILTER_INCLUDE_DIR})
target_link_libraries(libmilter INTERFACE ${MILTER_LIBRARY} Threads::Threads)

# Each folder is one library, and may include only from those before it.
foreach(layer
        model/base model/text model/words model/format model/score model/tag config
        trainer/base trainer/store trainer/archive trainer/corpus trainer/fit trainer/eval
        trainer/retrain trainer/cli milter)
    add_subdirectory(${layer})
endforeach()
add_subdirectory(packaging)
add_subdirectory(bench)
if(MAILVANE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
