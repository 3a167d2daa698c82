find_package(benchmark CONFIG REQUIRED)
find_package(EnTT CONFIG REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED HINTS "${Python_SITELIB}")

ilk_add_module(model SOURCES model/module_cxx26.cpp REFLECTION)
ilk_add_module(sales SOURCES model/sales.cpp)
ilk_add_module(widgets SOURCES model/widgets.cpp)
target_compile_options(widgets PRIVATE -O0)  # None of its code is timed.
ilk_add_module(growth SOURCES model/growth.cpp)
ilk_add_module(flock SOURCES model/flock.cpp RELOADABLE)

file(GLOB workloads CONFIGURE_DEPENDS workloads/*.cpp workloads/*.c)
add_executable(ilk-bench main.cpp model/entt_model.cpp ${workloads})
target_include_directories(ilk-bench PRIVATE .)
target_compile_definitions(ilk-bench PRIVATE ILK_BENCH_MODEL="$<TARGET_FILE:model>"
                                             ILK_BENCH_FLOCK="$<TARGET_FILE:flock>"
                                             ILK_BENCH_GROWTH="$<TARGET_FILE:growth>"
                                             ILK_BENCH_SALES="$<TARGET_FILE:sales>"
                                             ILK_BENCH_WIDGETS="$<TARGET_FILE:widgets>")
target_link_libraries(ilk-bench PRIVATE ilk::ilk packaged_inspector benchmark::benchmark EnTT::EnTT)
target_link_libraries(ilk-bench PRIVATE ilk::sql sqlite3)
add_dependencies(ilk-bench model sales widgets growth flock)

add_subdirectory(json)

# The rows against CPython's C API, as an extension that native.py loads into the python executable.
file(GLOB cpython_workloads CONFIGURE_DEPENDS cpython/*.cpp)
Python_add_library(ilk_bench MODULE ${cpython_workloads})
target_include_directories(ilk_bench PRIVATE .)
target_compile_definitions(ilk_bench PRIVATE NDEBUG)  # Python's macros assert.
target_link_libraries(ilk_bench PRIVATE ilk::ilk benchmark::benchmark)
set_target_properties(ilk_bench PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin"
                                           CXX_VISIBILITY_PRESET hidden)

# The cost of describing. describing.py writes these modules' sources, then times their builds and their loading.
add_executable(ilk-bench-load load.cpp)
target_link_libraries(ilk-bench-load PRIVATE ilk::ilk)

block()
  set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")  # Warnings are for our own code.
  set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
  set(many "${CMAKE_CURRENT_BINARY_DIR}/many")
  set_source_files_properties("${many}_ilk.cpp" "${many}_ilk_builder.cpp" "${many}_nanobind.cpp"
                              PROPERTIES GENERATED ON)
  ilk_add_module(many_ilk SOURCES "${many}_ilk.cpp" REFLECTION)
  ilk_add_module(many_ilk_builder SOURCES "${many}_ilk_builder.cpp")
  nanobind_add_module(many_nanobind "${many}_nanobind.cpp")  # It compiles at -Os.
  target_compile_options(nanobind-static PRIVATE -O3)  # As in an ordinary release build.
  set_target_properties(many_nanobind PROPERTIES SUFFIX .so)
  set_target_properties(many_ilk many_ilk_builder many_nanobind nanobind-static PROPERTIES EXCLUDE_FROM_ALL ON)

  # The peer of the py_ rows, compiled for speed as the module `model` is.
  nanobind_add_module(model_nanobind NOMINSIZE model/nanobind_model.cpp)
  set_target_properties(model_nanobind PROPERTIES SUFFIX .so)
endblock()
