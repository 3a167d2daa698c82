# One source gives each variant of the shapes module; see shapes.cpp.
foreach(variant IN ITEMS flat twin deep racing)
  ilk_add_module(shapes_${variant} SOURCES shapes.cpp)
  string(TOUPPER ${variant} macro)
  target_compile_definitions(shapes_${variant} PRIVATE SHAPES_${macro})
  target_compile_options(shapes_${variant} PRIVATE -O0)
endforeach()

ilk_add_test(module_test SOURCES load_test.cpp thread_test.cpp MODULES shapes_flat shapes_twin shapes_deep shapes_racing)
