find_package(GTest CONFIG REQUIRED)

add_custom_target(threaded-tests)

# ilk_add_test(<name> SOURCES <file>... [REFLECTION] [MODULES <target>...] [LIBRARIES <library>...])
#
# Adds a GoogleTest program, linked to ilk, as one CTest entry. REFLECTION lets it use the C++26 front end.
# MODULES are built first, into the folder that the macro ILK_TEST_MODULES names.
# A program that includes <thread> gets the label `threaded`, and is built by the target threaded-tests.
function(ilk_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REFLECTION" "" "SOURCES;MODULES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(${name} PRIVATE ILK_TEST_MODULES="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
  target_compile_options(${name} PRIVATE -O0)  # Tests take far longer to compile than to run.
  target_link_libraries(${name} PRIVATE ilk::ilk GTest::gmock GTest::gtest_main ${arg_LIBRARIES})
  if(arg_REFLECTION)
    ilk_enable_reflection(${name})
  endif()
  if(arg_MODULES)
    add_dependencies(${name} ${arg_MODULES})
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)

  foreach(source IN LISTS arg_SOURCES)
    file(STRINGS "${source}" uses_threads REGEX "^#include <thread>")
    if(uses_threads)
      set_tests_properties(${name} PROPERTIES LABELS threaded)
      add_dependencies(threaded-tests ${name})
    endif()
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
