# Installs the libraries, the headers, the ilk command, and the files for find_package and pkg-config.
# Every path within the installation is relative, so the prefix can be moved.

include(CMakePackageConfigHelpers)

set(ilk_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/ilk")
set(ilk_pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# Lets the installed <target>, which lies in <folder>, find ilk's libraries and those that it was linked with.
function(ilk_set_install_rpath target folder)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE to_libraries)
  set_property(TARGET ${target} PROPERTY INSTALL_RPATH "$ORIGIN/${to_libraries}" ${CMAKE_INSTALL_RPATH})
  if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
    # CMake pads a run path that it will rewrite with empty entries, which the loader reads as the current folder. A
    # build tree that is laid out as the installation needs no path of its own.
    if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD AND CMAKE_INSTALL_LIBDIR STREQUAL "lib" AND CMAKE_INSTALL_BINDIR STREQUAL "bin")
      set_property(TARGET ${target} PROPERTY BUILD_WITH_INSTALL_RPATH ON)
    endif()
  endif()
endfunction()

function(ilk_install_pkgconfig name description requires)
  cmake_path(ABSOLUTE_PATH ilk_pkgconfig_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE here)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY "${here}" OUTPUT_VARIABLE to_headers)
  file(CONFIGURE OUTPUT "${name}.pc" @ONLY CONTENT [[
libdir=${pcfiledir}/..
includedir=${pcfiledir}/@to_headers@

Name: @name@
Description: @description@
Version: @PROJECT_VERSION@
Requires: @requires@
Cflags: -I${includedir}
Libs: -L${libdir} -l@name@
]])
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${ilk_pkgconfig_dir}")
endfunction()

# Each library has an export file of its own, so that find_package reads only those that it is asked for.
function(ilk_install_library target description requires)
  if(NOT TARGET ${target})
    return()
  endif()
  ilk_set_install_rpath(${target} "${CMAKE_INSTALL_LIBDIR}")
  if(SKBUILD)
    # A wheel cannot hold links, so each library is one file, named by its soname.
    set_property(TARGET ${target} PROPERTY VERSION)
    set(options LIBRARY NAMELINK_SKIP)
  else()
    ilk_install_pkgconfig(${target} "${description}" "${requires}")
  endif()
  install(TARGETS ${target} EXPORT ${target} ${options} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${target} NAMESPACE ilk:: FILE ${target}-targets.cmake DESTINATION "${ilk_package_dir}")
endfunction()

ilk_install_library(ilk "${PROJECT_DESCRIPTION}" "")
ilk_install_library(ilk-json "JSON for any type that ilk knows" ilk)
ilk_install_library(ilk-sql "SQLite rows for any type that ilk knows" ilk)
install(TARGETS ilk-imgui EXPORT ilk-imgui)  # It is only sources.
install(EXPORT ilk-imgui NAMESPACE ilk:: FILE ilk-imgui-targets.cmake DESTINATION "${ilk_package_dir}")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/ilk" TYPE INCLUDE)

if(TARGET ilk-tool)
  ilk_set_install_rpath(ilk-tool "${CMAKE_INSTALL_BINDIR}")
  set_property(TARGET ilk-tool PROPERTY EXPORT_NAME tool)
  install(TARGETS ilk-tool EXPORT ilk)
endif()

write_basic_package_version_file(ilkConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ilkConfig.cmake cmake/IlkAddModule.cmake cmake/IlkRunBuild.cmake
              "${PROJECT_BINARY_DIR}/ilkConfigVersion.cmake"
        DESTINATION "${ilk_package_dir}")

if(SKBUILD)
  # The prefix is the Python package's folder.
  ilk_set_install_rpath(ilk-python .)
  install(TARGETS ilk-python LIBRARY DESTINATION .)
  install(CODE "set(folder [[${CMAKE_INSTALL_LIBDIR}]])")
  install(SCRIPT cmake/CarryLibraries.cmake)
endif()
