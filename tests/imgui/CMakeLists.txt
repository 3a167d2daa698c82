if(NOT ILK_BUILD_IMGUI)
  return()
endif()

foreach(build 1 2)
  ilk_add_module(garden${build} SOURCES plugin.cpp RELOADABLE)
  target_compile_options(garden${build} PRIVATE -O0 -DBUILD=${build})
endforeach()

ilk_add_test(imgui_test SOURCES screen.cpp model.cpp widget_test.cpp structure_test.cpp MODULES garden1 garden2
             LIBRARIES packaged_inspector)
