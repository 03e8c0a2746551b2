add_folder_library(mailvane_trainer
    mailvane_config PkgConfig::ARCHIVE PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::LAPACKE)

add_executable(mailvane main.c late_libraries.c)
target_link_libraries(mailvane PRIVATE mailvane_trainer ${CMAKE_DL_LIBS})
install(TARGETS mailvane)

# Tells late_libraries.c the name under which the linker would have asked for a library.
function(load_late prefix name)
    find_library(${name}_file ${name} HINTS ${${prefix}_LIBRARY_DIRS} REQUIRED)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${name}_file} OUTPUT_VARIABLE headers)
    if(NOT headers MATCHES "SONAME +([^\n]+)")
        message(FATAL_ERROR "${${name}_file} is not a shared library")
    endif()
    string(MAKE_C_IDENTIFIER SONAME_${name} macro)
    string(TOUPPER ${macro} macro)
    target_compile_definitions(mailvane PRIVATE ${macro}="${CMAKE_MATCH_1}")
endfunction()

load_late(ARCHIVE archive)
load_late(GMIME gmime-3.0)
load_late(LAPACKE lapacke)
load_late(LAPACKE openblas)
load_late(XML xml2)
