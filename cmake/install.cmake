include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/bitmill)
install(TARGETS bitmill EXPORT bitmill INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/bitmill TYPE INCLUDE)
install(EXPORT bitmill NAMESPACE bitmill:: FILE bitmill-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(bitmill-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/bitmill-config-version.cmake DESTINATION ${package_dir})
