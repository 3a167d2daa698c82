if(NOT TARGET ilk-python)
  return()
endif()

# Each NAME_module.cpp is the module that the fixture `load("NAME")` gives.
add_custom_target(python_test_modules ALL)
add_dependencies(python_test_modules ilk-python)
file(GLOB module_sources CONFIGURE_DEPENDS *_module.cpp)
foreach(source IN LISTS module_sources)
  cmake_path(GET source STEM stem)
  string(REGEX REPLACE "(.*)_module" "python_\\1" module "${stem}")
  ilk_add_module(${module} SOURCES "${source}")
  target_compile_options(${module} PRIVATE -O0)
  add_dependencies(python_test_modules ${module})
endforeach()

set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "PYTHONDONTWRITEBYTECODE=1"
                "ILK_TEST_MODULES=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
if(TARGET ilk-tool AND ILK_HAS_REFLECTION)
  list(APPEND environment "ILK_TEST_TOOL=$<TARGET_FILE:ilk-tool>")
endif()
if(CMAKE_CXX_FLAGS MATCHES "sanitize=address")
  # Python itself is not instrumented, so the runtime must be loaded first, with the C++ library that it intercepts.
  # Python never frees all that it allocates.
  foreach(library asan stdc++)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=lib${library}.so
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND preloaded "${path}")
  endforeach()
  list(JOIN preloaded ":" preloaded)
  list(APPEND environment "LD_PRELOAD=${preloaded}" "ASAN_OPTIONS=detect_leaks=0" "PYTHONMALLOC=malloc")
endif()

find_package(Python COMPONENTS Interpreter Development.Embed)
if(Python_Development.Embed_FOUND)
  ilk_add_test(python_embedding_test SOURCES embedding_test.cpp MODULES python_test_modules LIBRARIES Python::Python)
  target_compile_definitions(python_embedding_test PRIVATE ILK_TEST_PYTHON="${Python_EXECUTABLE}")
  set_tests_properties(python_embedding_test PROPERTIES ENVIRONMENT "${environment}")
endif()

file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(test IN LISTS tests)
  cmake_path(GET test STEM name)
  add_test(NAME python_${name} COMMAND Python::Interpreter -m pytest -q --capture=sys -p no:cacheprovider "${test}")
  set_tests_properties(python_${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
