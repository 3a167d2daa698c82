file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
ilk_add_test(core_test SOURCES ${sources} without_exceptions.cpp)
set_source_files_properties(without_exceptions.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-rtti")
