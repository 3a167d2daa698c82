# The package ilk, put together in <build>/python/ilk: the extension, and a copy of the Python files.
set(package "${PROJECT_BINARY_DIR}/python/ilk")

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
Python_add_library(ilk-python MODULE WITH_SOABI ${sources})
set_target_properties(ilk-python PROPERTIES OUTPUT_NAME _ilk LIBRARY_OUTPUT_DIRECTORY "${package}"
                                            CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_link_libraries(ilk-python PRIVATE ilk::json ilk::sql)
# C++ threads may use the extension until the process ends.
target_compile_options(ilk-python PRIVATE -fno-plt -fno-tree-slp-vectorize)
target_link_options(ilk-python PRIVATE LINKER:-z,nodelete)

file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/ilk" ilk/*.py ilk/*.pyi ilk/py.typed)
foreach(file IN LISTS files)
  configure_file("ilk/${file}" "${package}/${file}" COPYONLY)
endforeach()
