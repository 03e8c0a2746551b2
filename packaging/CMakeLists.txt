# Everything that is installed besides the programs. A configuration is never among it, so that
# installing again cannot overwrite one.
set(MAILVANE_UNIT_DIR lib/systemd/system CACHE STRING "Where the systemd units are installed")

set(docs ${PROJECT_SOURCE_DIR}/docs)
install(FILES ${docs}/man/mailvane.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${docs}/man/mailvane.yaml.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)
install(FILES ${docs}/man/mailvane-milter.8 DESTINATION ${CMAKE_INSTALL_MANDIR}/man8)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${docs} DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN man EXCLUDE)
install(DIRECTORY sample DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES ${PROJECT_SOURCE_DIR}/config/mailvane.yaml inn/filter_nnrpd.pl
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

foreach(program mailvane mailvane-milter)
    install(FILES completion.bash RENAME ${program}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

# The units name the programs by full path, and `cmake --install --prefix` may yet change that.
foreach(unit mailvane-milter.service mailvane-train.service)
    install(CODE "
        get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}/\" ABSOLUTE)
        get_filename_component(BINDIR [[${CMAKE_INSTALL_BINDIR}]] ABSOLUTE BASE_DIR \"\${prefix}\")
        get_filename_component(SBINDIR [[${CMAKE_INSTALL_SBINDIR}]] ABSOLUTE BASE_DIR \"\${prefix}\")
        configure_file([[${CMAKE_CURRENT_SOURCE_DIR}/systemd/${unit}.in]]
                       [[${CMAKE_CURRENT_BINARY_DIR}/${unit}]] @ONLY)")
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION ${MAILVANE_UNIT_DIR})
endforeach()
install(FILES systemd/mailvane-train.timer DESTINATION ${MAILVANE_UNIT_DIR})
