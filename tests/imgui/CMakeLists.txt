if(ILK_BUILD_IMGUI)
  ilk_add_test(imgui_test SOURCES screen.cpp model.cpp widget_test.cpp structure_test.cpp LIBRARIES packaged_inspector)
endif()
