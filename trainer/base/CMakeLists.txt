add_library(trainer_base STATIC
    folder.c
    links.c
    parallel.c
    safe_text.c
)
target_link_libraries(trainer_base PUBLIC model_base PkgConfig::GLIB Threads::Threads)
