add_library(ilk SHARED)
add_library(ilk::ilk ALIAS ilk)

set(layers core reflect objects classes describe module capi)
list(TRANSFORM layers APPEND /*.cpp)
file(GLOB sources CONFIGURE_DEPENDS ${layers})
target_sources(ilk PRIVATE ${sources})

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

# Calls within the library go straight to their target. Objects may be released until exit, so it is never unloaded.
target_compile_options(ilk PRIVATE -fno-semantic-interposition -fno-plt)
# Loading a Raw as one vector stalls on the two stores that have just written it.
target_compile_options(ilk PRIVATE -fno-tree-slp-vectorize)
target_link_options(ilk PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
set_target_properties(ilk PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 CXX_VISIBILITY_PRESET hidden
                                     VISIBILITY_INLINES_HIDDEN ON)

target_link_options(ilk PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_property(TARGET ilk APPEND PROPERTY LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
