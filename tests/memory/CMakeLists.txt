ilk_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES ilk::json)
