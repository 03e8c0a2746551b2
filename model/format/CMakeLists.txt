add_library(model_format STATIC
    container.c
    rows.c
)
target_link_libraries(model_format PUBLIC model_base PkgConfig::XXHASH)
