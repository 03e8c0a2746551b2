add_folder_library(mailvane_milter mailvane_config PkgConfig::MILTER)

# Only libmilter calls the overrides, so the linker would not take them from the library.
add_executable(mailvane-milter main.c overrides.c)
target_link_libraries(mailvane-milter PRIVATE mailvane_milter)
install(TARGETS mailvane-milter DESTINATION ${CMAKE_INSTALL_SBINDIR})
