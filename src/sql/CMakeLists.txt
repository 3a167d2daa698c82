find_package(SQLite3 3.38 REQUIRED)
find_package(fmt CONFIG REQUIRED)

add_library(ilk-sql SHARED)
add_library(ilk::sql ALIAS ilk-sql)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(ilk-sql PRIVATE ${sources})
target_include_directories(ilk-sql SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})  # CMake 4 has renamed the imported target.
target_link_libraries(ilk-sql PUBLIC ilk::ilk PRIVATE ilk::json ${SQLite3_LIBRARIES} fmt::fmt-header-only)
target_compile_options(ilk-sql PRIVATE -fno-semantic-interposition -fno-plt)
target_link_options(ilk-sql PRIVATE LINKER:-Bsymbolic-functions "LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/exports.map")
set_target_properties(ilk-sql PROPERTIES EXPORT_NAME sql VERSION ${PROJECT_VERSION} SOVERSION 0
                                         CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
