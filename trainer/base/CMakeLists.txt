add_library(trainer_base STATIC
    folder.c
    parallel.c
    path_walk.c
    safe_text.c
)
target_link_libraries(trainer_base PUBLIC config)
