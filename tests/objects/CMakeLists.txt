ilk_add_test(objects_test SOURCES objects_test.cpp)

# It replaces operator new, so it is a program of its own.
ilk_add_test(object_memory_test SOURCES memory_test.cpp)
