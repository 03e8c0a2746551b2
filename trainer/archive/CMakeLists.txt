add_library(trainer_archive STATIC
    archive.c
    categories.c
    emlx.c
    envelope.c
    footers.c
    gmail.c
    header_blocks.c
    input.c
    listing.c
    mail_stream.c
    mailbox.c
    mbox.c
    names.c
    pack.c
    place.c
    preview.c
    saved.c
    scan.c
    stored_file.c
    system_names.c
    tally.c
    unpack.c
    walk.c
)
target_link_libraries(trainer_archive PUBLIC trainer_store PkgConfig::ARCHIVE)
