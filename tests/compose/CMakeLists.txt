ilk_add_test(compose_test SOURCES type_test.cpp value_test.cpp)
