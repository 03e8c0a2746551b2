add_folder_library(mailvane_trainer
    mailvane_config PkgConfig::ARCHIVE PkgConfig::GLIB PkgConfig::JANSSON PkgConfig::LAPACKE)

add_executable(mailvane main.c)
target_link_libraries(mailvane PRIVATE mailvane_trainer)
install(TARGETS mailvane)

# A weak reference does not pull a command out of the library.
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cmd_*.c)
list(TRANSFORM commands REPLACE "(.*)\\.c" "-Wl,-u,\\1")
target_link_options(mailvane PRIVATE ${commands})
