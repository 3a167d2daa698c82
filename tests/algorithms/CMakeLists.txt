file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
ilk_add_test(algorithms_test SOURCES ${sources})
