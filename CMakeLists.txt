cmake_minimum_required(VERSION 3.25)
project(ilk VERSION 0.1.0 DESCRIPTION "A run-time type system for C++" LANGUAGES CXX)

# With all of these off, ilk needs only a C++20 compiler.
option(ILK_BUILD_JSON "Build ilk::json (needs simdjson and fmt)" ${PROJECT_IS_TOP_LEVEL})
option(ILK_BUILD_IMGUI "Compile ilk::imgui for its tests, example and benchmarks (needs Dear ImGui and GLFW)" OFF)
option(ILK_BUILD_TOOL "Build the ilk command (needs CLI11 and nlohmann_json)" ${PROJECT_IS_TOP_LEVEL})
option(ILK_BUILD_EXAMPLES "Build the examples (needs the ilk command and pugixml)" OFF)
option(ILK_BUILD_TESTS "Build the tests (needs the ilk command, GoogleTest, pugixml and tinyxml2)" OFF)
option(ILK_BUILD_BENCHMARKS "Build the benchmarks (needs GCC 16, Google Benchmark, EnTT and nanobind)" OFF)

if(ILK_BUILD_EXAMPLES OR ILK_BUILD_TESTS OR ILK_BUILD_BENCHMARKS)
  enable_language(C)
endif()

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  # Only the presets make these errors, so a newer compiler's warnings never break a user's build.
  add_compile_options(-Wall -Wextra -Wpedantic -Wformat=2 -Wimplicit-fallthrough -Wundef
                      $<$<COMPILE_LANGUAGE:CXX>:-Woverloaded-virtual>)
  if(CMAKE_UNITY_BUILD)
    add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)  # GCC takes each source for a header.
  endif()
endif()

include(GNUInstallDirs)
include(cmake/IlkAddModule.cmake)

add_subdirectory(src)
add_subdirectory(src/imgui)
if(ILK_BUILD_JSON)
  add_subdirectory(src/json)
endif()
if(ILK_BUILD_TOOL)
  add_subdirectory(tools)
endif()
if(ILK_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ILK_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(corpus)
endif()
if(ILK_BUILD_BENCHMARKS)
  set(CMAKE_UNITY_BUILD OFF)  # Or what one workload has inlined would depend on the others.
  add_subdirectory(bench)
endif()

include(cmake/IlkInstall.cmake)
