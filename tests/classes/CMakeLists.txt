ilk_add_test(classes_test SOURCES model_test.cpp compiled_base_test.cpp protocol_test.cpp)

if(TARGET models)
  add_test(NAME example_models COMMAND models)
  set_tests_properties(example_models PROPERTIES PASS_REGULAR_EXPRESSION
    "^book: title, pages\nnovel: title, pages, hero\nNovel\\(title=Emma, pages=474, hero=Emma\\)\nrefused: Book.pages: [^\n]*got 70000[^\n]*\n$")
endif()
