add_library(trainer_store STATIC
    acl.c
    publish.c
    store.c
    versions.c
)
target_link_libraries(trainer_store PUBLIC trainer_base config)
