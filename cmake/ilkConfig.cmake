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
  if(EXISTS "${ilk_component_file}")
    if(ilk_component STREQUAL "sql")
      include("${CMAKE_CURRENT_LIST_DIR}/ilk-json-targets.cmake")
    endif()
    include("${ilk_component_file}")
    set(ilk_${ilk_component}_FOUND TRUE)
  else()
    set(ilk_${ilk_component}_FOUND FALSE)
    if(ilk_FIND_REQUIRED_${ilk_component})
      set(ilk_FOUND FALSE)
      string(CONCAT ilk_NOT_FOUND_MESSAGE "The component ${ilk_component} is not installed here; "
                                          "ILK_BUILD_JSON and ILK_BUILD_SQL add json and sql")
    endif()
  endif()
endforeach()
unset(ilk_component_file)
