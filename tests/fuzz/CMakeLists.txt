# Only `./dev fuzz` builds these. Every preset declares them, so that they are linted.
add_library(fuzz-model OBJECT EXCLUDE_FROM_ALL model.cpp)
target_link_libraries(fuzz-model PUBLIC ilk::ilk ilk::json)

foreach(name IN ITEMS capi json paths tags)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE fuzz-model)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
