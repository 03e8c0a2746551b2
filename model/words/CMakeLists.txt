add_library(model_words STATIC
    ascii.c
    character.c
    fold.c
    scripts.c
    words.c
)
target_link_libraries(model_words PUBLIC model_text PkgConfig::XXHASH)
