find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(ilk-tool ${sources})
add_executable(ilk::tool ALIAS ilk-tool)
set_target_properties(ilk-tool PROPERTIES OUTPUT_NAME ilk RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(ilk-tool PRIVATE ilk::json CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_options(ilk-tool PRIVATE -O0)  # It spends its time waiting for the compiler or inside libilk.

# The tool finds ilk's headers relative to itself, so the build tree is laid out as an installation is.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include/ilk" "${PROJECT_BINARY_DIR}/include/ilk" SYMBOLIC)
file(RELATIVE_PATH bin_to_include "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")

target_compile_definitions(ilk-tool PRIVATE
  ILK_TOOL_VERSION="${PROJECT_VERSION}"
  ILK_TOOL_BUILT_BY="${CMAKE_CXX_COMPILER}"
  ILK_TOOL_BIN_TO_INCLUDE="${bin_to_include}")
