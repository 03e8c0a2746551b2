add_library(trainer_eval STATIC
    comparison.c
    evaluate.c
    evaluation.c
)
target_link_libraries(trainer_eval PUBLIC trainer_fit)
