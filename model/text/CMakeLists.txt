add_library(model_text STATIC
    armor.c
    attachment_fallback.c
    block.c
    calendar.c
    charset.c
    content.c
    context.c
    encoded_words.c
    header.c
    header_stream.c
    html.c
    html_elements.c
    html_entity.c
    html_style.c
    lines.c
    message.c
    mime.c
    multipart.c
    reading.c
    scrub_notice.c
    signed_data.c
    subject.c
    text_part.c
    transfer.c
)
target_link_libraries(model_text PUBLIC model_base PkgConfig::GLIB PkgConfig::ICU PkgConfig::XML
    PkgConfig::XXHASH Threads::Threads)
