add_folder_library(mailvane_trainer
    mailvane_config PkgConfig::ARCHIVE PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::LAPACKE)

add_executable(mailvane main.c)
target_link_libraries(mailvane PRIVATE mailvane_trainer)
install(TARGETS mailvane)
