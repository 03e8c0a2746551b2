add_library(trainer_archive STATIC
    archive.c
    categories.c
    envelope.c
    file.c
    input.c
    links.c
    mail.c
    mail_stream.c
    mbox.c
    names.c
    pack.c
    place.c
    reader.c
    saved.c
    tally.c
    unpack.c
    walk.c
    wide.c
)
target_link_libraries(trainer_archive PUBLIC trainer_store PkgConfig::ARCHIVE)
