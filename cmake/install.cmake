# The library, its headers, and the files by which CMake and pkg-config find them wherever the folder is moved.
if(BITMILL_PYTHON)  # all within the package, which then serves as a prefix
  set(CMAKE_INSTALL_LIBDIR bitmill)
  set(CMAKE_INSTALL_INCLUDEDIR bitmill/include)
endif()
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake)
if(NOT BITMILL_PYTHON)
  string(APPEND package_dir /bitmill)
endif()
install(TARGETS bitmill EXPORT bitmill INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/bitmill TYPE INCLUDE)
install(EXPORT bitmill NAMESPACE bitmill:: FILE bitmill-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(bitmill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/bitmill-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/bitmill.pc.in bitmill.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/bitmill.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
