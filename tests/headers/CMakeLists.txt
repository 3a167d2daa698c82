# Including <ilk/ilk.hpp> stays cheap as long as it keeps clear of the standard library's large headers.
add_test(NAME headers_are_light
  COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -M "-I${PROJECT_SOURCE_DIR}/include"
          "${PROJECT_SOURCE_DIR}/include/ilk/ilk.hpp")
set_tests_properties(headers_are_light PROPERTIES FAIL_REGULAR_EXPRESSION
  "/(algorithm|chrono|filesystem|format|functional|ios|iterator|map|memory|mutex|ranges|thread|unordered_map)[ \n]")
