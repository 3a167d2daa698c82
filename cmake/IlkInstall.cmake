# Installs the library, its headers, the ilk command and the package for find_package(ilk).
# Every installed path is relative, so the prefix can be moved.

include(CMakePackageConfigHelpers)

set(ilk_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ilk")

install(TARGETS ilk EXPORT ilkTargets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/ilk" TYPE INCLUDE)
install(EXPORT ilkTargets NAMESPACE ilk:: DESTINATION "${ilk_package_dir}")

write_basic_package_version_file(ilkConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ilkConfig.cmake cmake/IlkAddModule.cmake "${PROJECT_BINARY_DIR}/ilkConfigVersion.cmake"
        DESTINATION "${ilk_package_dir}")

if(TARGET ilk-tool)
  file(RELATIVE_PATH ilk_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set_property(TARGET ilk-tool APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${ilk_bin_to_lib}")
  install(TARGETS ilk-tool)
endif()
