add_library(trainer_store STATIC
    marks.c
    publish.c
    store.c
    verify.c
    versions.c
)
target_link_libraries(trainer_store PUBLIC trainer_base PkgConfig::JANSSON trainer_cli)
