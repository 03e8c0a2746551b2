add_library(trainer_fit STATIC
    algebra.c
    bags.c
    bayes.c
    calibrate.c
    context_builder.c
    dataset.c
    exemplars.c
    exits.c
    fit.c
    hyperparams.c
    imcm.c
    model_builder.c
    nearest.c
    objective.c
    predictions.c
    sparse.c
    sr_dual_solver.c
    stack_fit.c
    svd.c
    term_table_builder.c
    tuning.c
    vocabulary_builder.c
    vote_strength.c
    weighting.c
    writer.c
)
target_link_libraries(trainer_fit PUBLIC trainer_corpus PkgConfig::LAPACKE)
