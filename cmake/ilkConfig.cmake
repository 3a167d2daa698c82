# Read by find_package(ilk). Defines ilk::ilk, ilk_add_module, ilk_enable_reflection and ILK_HAS_REFLECTION.

if(CMAKE_VERSION VERSION_LESS 3.25)
  set(ilk_FOUND FALSE)
  set(ilk_NOT_FOUND_MESSAGE "ilk needs CMake 3.25 or later")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/ilkTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/IlkAddModule.cmake")
