set(layers core reflect objects classes describe module capi)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${layers})
ilk_add_library(ilk ilk ${sources})

# Most of the time that a file takes to compile goes on its headers, so a unity build makes one unit of each folder.
set_target_properties(ilk PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME layer)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${layer})
endforeach()

target_include_directories(ilk PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE .)
target_compile_features(ilk PUBLIC cxx_std_20)
target_link_libraries(ilk PRIVATE ${CMAKE_DL_LIBS} pthread)

# Loading a Raw as one vector stalls on the two stores that have just written it.
target_compile_options(ilk PRIVATE -fno-tree-slp-vectorize)
