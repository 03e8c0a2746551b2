add_library(milter_daemon STATIC
    callbacks.c
    drain.c
    edits.c
    listener.c
    live_config.c
    log.c
    metrics.c
    metrics_file.c
    model_cache.c
    options.c
    routes.c
    server.c
    service.c
    stamp.c
    thread.c
    transaction.c
    wire.c
    workspace.c
)
target_link_libraries(milter_daemon PUBLIC config PkgConfig::MILTER)

# Only libmilter calls the overrides, so the linker would not take them from the library.
add_executable(mailvane-milter main.c overrides.c)
target_link_libraries(mailvane-milter PRIVATE milter_daemon)
install(TARGETS mailvane-milter DESTINATION ${CMAKE_INSTALL_SBINDIR})
