# A host in plain C, a module in C++ and a module in C, which pass their objects to one another.

ilk_add_module(post SOURCES post.cpp)
ilk_add_module(depot SOURCES depot.c)

add_executable(c_host host.c)
target_link_libraries(c_host PRIVATE ilk::ilk)
add_dependencies(c_host post depot)
