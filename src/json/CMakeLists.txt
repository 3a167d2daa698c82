find_package(simdjson CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ilk-json SHARED ${sources})
add_library(ilk::json ALIAS ilk-json)
target_link_libraries(ilk-json PUBLIC ilk::ilk PRIVATE simdjson::simdjson fmt::fmt-header-only)
target_compile_options(ilk-json PRIVATE -fno-semantic-interposition -fno-plt)
# Each thread's plans end with that thread, so the code that ends them is never unloaded.
target_link_options(ilk-json PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete
                                     "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/exports.map")
set_target_properties(ilk-json PROPERTIES EXPORT_NAME json VERSION ${PROJECT_VERSION} SOVERSION 0
                                          CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
