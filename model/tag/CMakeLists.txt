add_library(model_tag STATIC
    phrase.c
    subject_prefix.c
    tag.c
)
target_link_libraries(model_tag PUBLIC model_score)
