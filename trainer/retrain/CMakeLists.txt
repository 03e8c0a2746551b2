add_library(trainer_retrain STATIC
    child.c
    gate.c
    learn.c
    readers.c
    relay.c
    report.c
    retrain.c
)
target_link_libraries(trainer_retrain PUBLIC trainer_eval)
