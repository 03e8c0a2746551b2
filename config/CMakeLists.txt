add_folder_library(mailvane_config mailvane_model PkgConfig::GLIB PkgConfig::YAML)
