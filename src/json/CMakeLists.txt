find_package(simdjson CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
ilk_add_library(ilk-json json ${sources})
target_link_libraries(ilk-json PUBLIC ilk::ilk PRIVATE simdjson::simdjson fmt::fmt-header-only)
