add_library(config STATIC
    account.c
    address.c
    config.c
    document.c
    key.c
    key_search.c
    mail_settings.c
    milter_settings.c
    models.c
    network.c
    overrides.c
    path.c
    reader.c
    route_record.c
    routing.c
    spaces.c
    template.c
    training_settings.c
)
target_link_libraries(config PUBLIC model_tag PkgConfig::GLIB PkgConfig::YAML)
set_source_files_properties(config.c PROPERTIES
    COMPILE_DEFINITIONS MAILVANE_SYSCONFDIR="${CMAKE_INSTALL_FULL_SYSCONFDIR}")
