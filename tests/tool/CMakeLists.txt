find_package(nlohmann_json CONFIG REQUIRED)

add_library(tool_test_support STATIC run.cpp)
target_compile_options(tool_test_support PRIVATE -O0)
target_compile_definitions(tool_test_support PUBLIC
  ILK_TEST_TOOL="$<TARGET_FILE:ilk-tool>"
  ILK_TEST_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")
target_link_libraries(tool_test_support PUBLIC GTest::gmock)
add_dependencies(tool_test_support ilk-tool)

ilk_add_module(tool_shop SOURCES inputs/shop_module.cpp)
ilk_add_test(tool_test SOURCES command_line_test.cpp inspect_test.cpp MODULES tool_shop
             LIBRARIES tool_test_support nlohmann_json::nlohmann_json)
target_compile_definitions(tool_test PRIVATE ILK_TEST_VERSION="${PROJECT_VERSION}")

if(TARGET read_feed)
  ilk_add_test(demo_test SOURCES demo_test.cpp MODULES pugi read_feed LIBRARIES tool_test_support)
  target_compile_definitions(demo_test PRIVATE
    ILK_TEST_HOST="$<TARGET_FILE:read_feed>"
    ILK_TEST_FEED="${PROJECT_SOURCE_DIR}/examples/feed/feed.xml")
endif()

# Each of the rest runs the compiler. ThreadSanitizer would learn nothing from them, since nothing in them has threads.
if(NOT ILK_HAS_REFLECTION OR CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  return()
endif()

foreach(order early late)
  add_library(tally_${order} SHARED inputs/tally.cpp)
  target_compile_definitions(tally_${order} PRIVATE TALLY=${order})
endforeach()
add_library(without_rtti SHARED inputs/without_rtti.cpp)
target_compile_options(without_rtti PRIVATE -fno-rtti -fno-sanitize=vptr)
target_include_directories(without_rtti PUBLIC inputs)
ilk_add_module(tool_bare HEADERS without_rtti.hpp LIBRARIES without_rtti)
ilk_add_module(tool_jobs HEADERS inputs/jobs.hpp)
ilk_add_test(tool_build_test
             SOURCES awkward_test.cpp build_test.cpp build_error_test.cpp library_test.cpp rebuild_test.cpp
                     shim_test.cpp templates_test.cpp
             MODULES tally_early tally_late without_rtti tool_bare tool_jobs
             LIBRARIES tool_test_support ${CMAKE_DL_LIBS})
target_compile_definitions(tool_build_test PRIVATE
  ILK_TEST_CMAKE="${CMAKE_COMMAND}"
  ILK_TEST_COMPILER="${CMAKE_CXX_COMPILER}"
  ILK_TEST_GENERATOR="${CMAKE_GENERATOR}"
  ILK_TEST_BUILD_TREE="${PROJECT_BINARY_DIR}")

find_file(ILK_BOX2D_HEADER box2d/box2d.h PATHS /usr/include NO_CACHE)
if(ILK_BOX2D_HEADER)
  target_sources(tool_build_test PRIVATE box2d_test.cpp)
endif()
set_tests_properties(tool_build_test PROPERTIES COST 100)  # The longest, so it starts first.
