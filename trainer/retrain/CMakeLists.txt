add_library(trainer_retrain STATIC
    child.c
    facts.c
    gate.c
    learn.c
    past.c
    readers.c
    relay.c
    report.c
    retrain.c
    stamp.c
    survey.c
)
target_link_libraries(trainer_retrain PUBLIC trainer_eval)
