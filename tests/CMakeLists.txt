pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each unit/AREA/test_NAME.c is one program; the folder's other sources are its shared helpers.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*/test_*.c)
foreach(source ${unit_tests})
    get_filename_component(name ${source} NAME_WE)
    get_filename_component(area ${source} DIRECTORY)
    file(GLOB helpers CONFIGURE_DEPENDS ${area}/*.c)
    list(REMOVE_ITEM helpers ${unit_tests})
    add_executable(${name} ${source} ${helpers})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name} PRIVATE
        trainer_cli milter_daemon PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()

add_subdirectory(fuzz)
