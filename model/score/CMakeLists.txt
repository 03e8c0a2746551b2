add_library(model_score STATIC
    abcs.c
    bag.c
    classifier.c
    confidence.c
    dictionary.c
    history.c
    model.c
    scorer.c
    spellings.c
    sr.c
    stack.c
    term_table.c
    terms.c
    verdict.c
    vocabulary.c
)
target_link_libraries(model_score PUBLIC model_format model_words m)
