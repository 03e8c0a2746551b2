add_library(model_words STATIC
    ascii.c
    breaker.c
    character.c
    fold.c
    scripts.c
    word_list.c
    words.c
    zones.c
)
target_link_libraries(model_words PUBLIC model_text)
