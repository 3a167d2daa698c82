add_executable(ilk-census EXCLUDE_FROM_ALL census.cpp)
set_target_properties(ilk-census PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(ilk-census PRIVATE ilk::ilk)
