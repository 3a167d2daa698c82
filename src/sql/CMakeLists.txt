find_package(SQLite3 3.38 REQUIRED)
find_package(fmt CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
ilk_add_library(ilk-sql sql ${sources})
target_include_directories(ilk-sql SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})  # CMake 4 has renamed the imported target.
target_link_libraries(ilk-sql PUBLIC ilk::ilk PRIVATE ilk::json ${SQLite3_LIBRARIES} fmt::fmt-header-only)
# A vector load of words that have just been stored one by one waits for them to reach the cache.
target_compile_options(ilk-sql PRIVATE -fno-tree-slp-vectorize)
