add_folder_library(mailvane_trainer
    mailvane_config PkgConfig::ARCHIVE PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::LAPACKE)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
    add_executable(mailvane main.c)
    target_link_libraries(mailvane PRIVATE mailvane_trainer)
    install(TARGETS mailvane)
endif()
