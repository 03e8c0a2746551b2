add_library(model_base STATIC
    buffer.c
    failure.c
    ranking.c
)
