# Runs the code in the manual. docs/development.md says how a block gets its test.

find_package(Python REQUIRED COMPONENTS Interpreter)
set(pytest Python::Interpreter -B -m pytest -q -p no:cacheprovider)
add_test(NAME docs_pages_test COMMAND ${pytest} "${CMAKE_CURRENT_SOURCE_DIR}/pages_test.py")

if(NOT TARGET ilk-sql)
  return()
endif()

# The blocks are written while configuring, so that clang-tidy finds them without a build.
set(folder "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/docs")
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pages.py ${pages})
execute_process(COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/pages.py" "${folder}"
                COMMAND_ERROR_IS_FATAL ANY)
include_directories("${folder}")

ilk_add_module(docs_game SOURCES game.cpp RELOADABLE)
ilk_add_module(docs_shop SOURCES shop.cpp)
foreach(name game shop)
  set_target_properties(docs_${name} PROPERTIES OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_compile_options(docs_${name} PRIVATE -O0)
endforeach()

ilk_add_test(docs_test SOURCES values_test.cpp storage_test.cpp from_c.c MODULES docs_game docs_shop
             LIBRARIES ilk::json ilk::sql)
if(ILK_BUILD_IMGUI)
  target_sources(docs_test PRIVATE inspector_test.cpp)
  target_link_libraries(docs_test PRIVATE packaged_inspector)
endif()

if(NOT ILK_HAS_REFLECTION)
  return()
endif()

ilk_add_test(docs_reflection_test SOURCES reflection_test_cxx26.cpp REFLECTION LIBRARIES ilk::json)

# The reader's own commands have no sanitizer flags, so they cannot use a library that was built with them.
if(TARGET ilk-python AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
  cmake_path(GET Python_EXECUTABLE PARENT_PATH python_folder)
  set(paths_of_dev_run
      "PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}:${python_folder}:${compiler_folder}"
      "CPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/include"
      "LIBRARY_PATH=path_list_prepend:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
      "LD_LIBRARY_PATH=path_list_prepend:${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
      "PYTHONPATH=path_list_prepend:${PROJECT_BINARY_DIR}/python")
  add_test(NAME docs_walkthrough_test COMMAND ${pytest} "${CMAKE_CURRENT_SOURCE_DIR}/walkthrough_test.py")
  set_tests_properties(docs_walkthrough_test PROPERTIES ENVIRONMENT_MODIFICATION "${paths_of_dev_run}")
endif()
