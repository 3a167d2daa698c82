# Read by find_package(ilk). Defines ilk::ilk, ilk_add_module, ilk_enable_reflection and ILK_HAS_REFLECTION, and the
# target ilk::<component> for each of the components json, sql and imgui that is asked for.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(ilk_FOUND FALSE)
  set(ilk_NOT_FOUND_MESSAGE "ilk needs CMake 3.25 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ilk-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/IlkAddModule.cmake")

foreach(ilk_component IN LISTS ilk_FIND_COMPONENTS)
  set(ilk_component_file "${CMAKE_CURRENT_LIST_DIR}/ilk-${ilk_component}-targets.cmake")
  set(ilk_obstacle "")
  if(NOT EXISTS "${ilk_component_file}")
    set(ilk_obstacle "is not installed here; ILK_BUILD_JSON, ILK_BUILD_SQL and ILK_BUILD_IMGUI add json, sql and imgui")
  elseif(ilk_component STREQUAL "imgui")
    # Its user calls Dear ImGui too. The other components keep their dependencies to themselves.
    find_package(imgui CONFIG QUIET)
    if(NOT imgui_FOUND)
      set(ilk_obstacle "needs Dear ImGui, which find_package(imgui) did not find")
    endif()
  endif()

  if(NOT ilk_obstacle)
    include("${ilk_component_file}")
    set(ilk_${ilk_component}_FOUND TRUE)
  else()
    set(ilk_${ilk_component}_FOUND FALSE)
    if(ilk_FIND_REQUIRED_${ilk_component})
      set(ilk_FOUND FALSE)
      set(ilk_NOT_FOUND_MESSAGE "The component ${ilk_component} ${ilk_obstacle}")
    endif()
  endif()
endforeach()
unset(ilk_component_file)
unset(ilk_obstacle)
