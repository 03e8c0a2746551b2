add_folder_library(mailvane_config mailvane_model PkgConfig::GLIB PkgConfig::YAML)
set_source_files_properties(config.c PROPERTIES
    COMPILE_DEFINITIONS MAILVANE_SYSCONFDIR="${CMAKE_INSTALL_FULL_SYSCONFDIR}")
