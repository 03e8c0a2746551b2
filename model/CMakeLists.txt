add_folder_library(mailvane_model
    PkgConfig::GMIME PkgConfig::ICU PkgConfig::XML PkgConfig::XXHASH Threads::Threads m)
