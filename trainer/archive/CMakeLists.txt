add_library(trainer_archive STATIC
    archive.c
    categories.c
    envelope.c
    input.c
    listing.c
    mail_stream.c
    mbox.c
    names.c
    pack.c
    place.c
    saved.c
    scan.c
    stored_file.c
    tally.c
    unpack.c
    walk.c
)
target_link_libraries(trainer_archive PUBLIC trainer_store PkgConfig::ARCHIVE)
