add_library(trainer_corpus STATIC
    builder.c
    corpus.c
    filing.c
    hold_out.c
    intake.c
    sketch.c
    threads.c
    word_index.c
)
target_link_libraries(trainer_corpus PUBLIC trainer_archive PkgConfig::GMIME)
