add_library(milter_daemon STATIC
    arguments.c
    audience.c
    callbacks.c
    conversation.c
    edits.c
    errand.c
    in_flight.c
    listener.c
    log.c
    metrics.c
    model_cache.c
    readings.c
    recipients.c
    route_memory.c
    service.c
    transaction.c
    upkeep.c
    workarounds.c
    workspace.c
)
target_link_libraries(milter_daemon PUBLIC config libmilter)

add_executable(mailvane-milter main.c)
target_link_libraries(mailvane-milter PRIVATE milter_daemon)
install(TARGETS mailvane-milter DESTINATION ${CMAKE_INSTALL_SBINDIR})
