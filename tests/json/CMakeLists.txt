if(NOT TARGET ilk-json)
  return()
endif()

set(data "${PROJECT_SOURCE_DIR}/../shared/data")  # Unless ILK_DATA names another folder as the tests run.

ilk_add_module(json_model SOURCES model.cpp)
target_compile_options(json_model PRIVATE -O0)
ilk_add_test(json_test SOURCES files_test.cpp forms_test.cpp input_test.cpp run_time_test.cpp MODULES json_model
             LIBRARIES ilk::json)
target_compile_definitions(json_test PRIVATE ILK_TEST_DATA="${data}" ILK_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(json_from_c from_c.c)
target_link_libraries(json_from_c PRIVATE ilk::json)
add_test(NAME json_from_c COMMAND json_from_c)

# The command line, with Python's json and jsonschema as the judges.
add_executable(json_samples samples.cpp)
target_include_directories(json_samples PRIVATE ..)
target_compile_options(json_samples PRIVATE -O0)
target_link_libraries(json_samples PRIVATE ilk::json)
if(ILK_HAS_REFLECTION)
  ilk_add_module(json_corpus SOURCES "${PROJECT_SOURCE_DIR}/bench/json/corpus_cxx26.cpp" REFLECTION)
  target_compile_options(json_corpus PRIVATE -O0)
endif()

find_package(Python REQUIRED COMPONENTS Interpreter)
add_test(NAME json_command_test
         COMMAND Python::Interpreter -B -m pytest -q -rs -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}/command_test.py")
set_tests_properties(json_command_test PROPERTIES ENVIRONMENT "ILK_TEST_BUILD=${PROJECT_BINARY_DIR};ILK_TEST_DATA=${data}")
