add_library(trainer_eval STATIC
    evaluate.c
    evaluation.c
    live.c
    replay.c
)
target_link_libraries(trainer_eval PUBLIC trainer_fit PkgConfig::JANSSON)
