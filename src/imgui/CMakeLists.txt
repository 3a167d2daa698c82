# Dear ImGui has no stable ABI, and most programs compile a copy of their own, with their own imconfig.h. So the
# inspector is a set of sources, which are compiled in the target that links it, against that target's Dear ImGui.
add_library(ilk-imgui INTERFACE)
add_library(ilk::imgui ALIAS ilk-imgui)
set_target_properties(ilk-imgui PROPERTIES EXPORT_NAME imgui)
target_link_libraries(ilk-imgui INTERFACE ilk::ilk)

set(installed "${CMAKE_INSTALL_DATADIR}/ilk/imgui")
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
foreach(source IN LISTS sources)
  target_sources(ilk-imgui INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${source}>"
                                     "$<INSTALL_INTERFACE:${installed}/${source}>")
endforeach()
install(DIRECTORY ./ DESTINATION "${installed}" FILES_MATCHING PATTERN "*.?pp")

if(ILK_BUILD_IMGUI)
  # The inspector on the packaged Dear ImGui, compiled once for the tests, the example and the benchmarks. That
  # package's own CMake file is not used, as it asks for Vulkan's headers.
  find_path(ILK_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
  find_library(ILK_IMGUI_LIBRARY imgui REQUIRED)
  add_library(packaged_inspector STATIC EXCLUDE_FROM_ALL)
  target_include_directories(packaged_inspector SYSTEM PUBLIC "${ILK_IMGUI_INCLUDE_DIR}")
  target_link_libraries(packaged_inspector PRIVATE ilk::imgui PUBLIC ilk::ilk "${ILK_IMGUI_LIBRARY}")
endif()
