ilk_add_module(capi_notes SOURCES notes_module.c)
ilk_add_module(capi_broken SOURCES notes_module.c)
target_compile_definitions(capi_broken PRIVATE BROKEN)
ilk_add_module(capi_game SOURCES game_module.cpp)
target_compile_options(capi_game PRIVATE -O0)
ilk_add_test(capi_test SOURCES api_test.cpp call_test.cpp class_test.cpp layout.cpp MODULES capi_notes capi_broken capi_game)

if(TARGET c_host)
  add_test(NAME c_host COMMAND c_host "$<TARGET_FILE:post>" "$<TARGET_FILE:depot>")
  set_tests_properties(c_host PROPERTIES
    PASS_REGULAR_EXPRESSION "^refused: [^\n]*postage is due\nin the van: a parcel of 2.5 kg\non its stamp: heron\n$")
endif()

# Python cannot load a library that was built with a sanitizer.
find_package(Python COMPONENTS Interpreter)
if(Python_FOUND AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  add_test(NAME capi_python_test COMMAND Python::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py")
  set_tests_properties(capi_python_test PROPERTIES
    ENVIRONMENT "ILK_TEST_MODULES=${CMAKE_LIBRARY_OUTPUT_DIRECTORY};ILK_TEST_NM=${CMAKE_NM}")
endif()
