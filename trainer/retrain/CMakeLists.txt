add_library(trainer_retrain STATIC
    account.c
    child.c
    corpus_summary.c
    coverage.c
    estimate.c
    gate.c
    learn.c
    progress.c
    readers.c
    relay.c
    retrain.c
)
target_link_libraries(trainer_retrain PUBLIC trainer_eval)
