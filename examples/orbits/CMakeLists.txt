# A simulation in a plugin, which is edited in the inspector, saved as JSON, and reloaded whenever it is rebuilt.
if(NOT (ILK_BUILD_IMGUI AND ILK_BUILD_JSON AND ILK_HAS_REFLECTION))
  return()
endif()
find_package(glfw3 CONFIG REQUIRED)

ilk_add_module(orbits_plugin SOURCES plugin_cxx26.cpp REFLECTION RELOADABLE)

# A program of your own links ilk::imgui and its Dear ImGui, in place of packaged_inspector.
add_executable(orbits main.cpp editor.cpp)
target_compile_definitions(orbits PRIVATE GLFW_INCLUDE_NONE ORBITS_PLUGIN="$<TARGET_FILE:orbits_plugin>")
target_link_libraries(orbits PRIVATE packaged_inspector ilk::json glfw)
add_dependencies(orbits orbits_plugin)
