add_library(trainer_cli STATIC
    check/access.c
    check/entrances.c
    check/findings.c
    check/leaks.c
    check/model_folders.c
    check/postconf.c
    check/postfix.c
    check/routing.c
    check/trial.c
    cmd_check.c
    cmd_classify.c
    cmd_eval.c
    cmd_explain.c
    cmd_filter.c
    cmd_info.c
    cmd_related.c
    cmd_report.c
    cmd_rollback.c
    cmd_suggest.c
    cmd_terms.c
    cmd_train.c
    command.c
    command_line.c
    context_share.c
    evaluation_output.c
    explanation.c
    output_file.c
    live_output.c
    page/charts.c
    page/heat_map.c
    page/live_page.c
    page/markup.c
    page/page.c
    pile.c
    rewrite.c
    spool.c
    table.c
    tally_output.c
    train_all.c
    topic_archive.c
    training_output.c
    verdict_line.c
    word_shares.c
)
target_link_libraries(trainer_cli PUBLIC trainer_retrain)

# The linker takes only what each program's commands call, and so leaves the heavy libraries out of
# the first.
add_executable(mailvane main.c)
add_executable(mailvane-full main_full.c)
target_link_libraries(mailvane PRIVATE trainer_cli)
target_link_libraries(mailvane-full PRIVATE trainer_cli)
add_dependencies(mailvane mailvane-full)

# The path between them is relative, since `cmake --install --prefix` may yet move both.
file(RELATIVE_PATH bin_to_libexec
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/mailvane)
target_compile_definitions(mailvane PRIVATE MAILVANE_BIN_TO_LIBEXEC="${bin_to_libexec}")
install(TARGETS mailvane)
install(TARGETS mailvane-full DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/mailvane)
