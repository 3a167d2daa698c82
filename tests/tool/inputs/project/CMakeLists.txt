# A user's project, whose module depends on one library directly and on another through that.
cmake_minimum_required(VERSION 3.25)
project(orchard LANGUAGES CXX)
find_package(ilk REQUIRED)

add_library(soil SHARED soil/soil.cpp)
target_include_directories(soil PUBLIC soil)

add_library(trees STATIC orchard.cpp)
set_target_properties(trees PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(trees PUBLIC TREES_IN_A_ROW=10)
target_compile_options(trees PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall>)
target_link_libraries(trees PUBLIC soil)

ilk_add_module(orchard HEADERS orchard.hpp TYPES "orchard::Basket<int, 2>" EXCLUDE orchard::secret LIBRARIES trees)
target_compile_definitions(orchard PRIVATE SEASON=3)
target_compile_options(orchard PRIVATE -include "${PROJECT_SOURCE_DIR}/climate.hpp" "SHELL:-D SUN=2")
install(TARGETS orchard soil DESTINATION lib)
