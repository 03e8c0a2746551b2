add_library(trainer_cli STATIC
    check/access.c
    check/findings.c
    check/model_folders.c
    check/postfix.c
    cmd_check.c
    cmd_classify.c
    cmd_eval.c
    cmd_explain.c
    cmd_filter.c
    cmd_info.c
    cmd_related.c
    cmd_rollback.c
    cmd_terms.c
    cmd_train.c
    command.c
    contribution.c
    evaluation_output.c
    explanation.c
    options.c
    page/charts.c
    page/heat_map.c
    page/markup.c
    page/page.c
    rewrite.c
    spool.c
    table.c
    tally_output.c
    verdict_line.c
)
target_link_libraries(trainer_cli PUBLIC trainer_retrain)

add_executable(mailvane main.c late_libraries.c)
target_link_libraries(mailvane PRIVATE trainer_cli ${CMAKE_DL_LIBS})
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
