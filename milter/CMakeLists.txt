add_folder_library(mailvane_milter mailvane_config PkgConfig::MILTER)

add_executable(mailvane-milter main.c)
target_link_libraries(mailvane-milter PRIVATE mailvane_milter)
install(TARGETS mailvane-milter DESTINATION ${CMAKE_INSTALL_SBINDIR})
