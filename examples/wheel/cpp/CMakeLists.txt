cmake_minimum_required(VERSION 3.25)
project(geometry LANGUAGES CXX)

find_package(ilk REQUIRED)

ilk_add_module(geometry SOURCES module.cpp)
add_custom_command(TARGET geometry POST_BUILD
  COMMAND ilk::tool stubs "$<TARGET_FILE:geometry>" --namespace geo > __init__.pyi)

install(TARGETS geometry DESTINATION .)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/__init__.pyi" DESTINATION .)
