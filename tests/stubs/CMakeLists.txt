ilk_add_module(stubs_model SOURCES model.cpp)
target_compile_options(stubs_model PRIVATE -O0)
