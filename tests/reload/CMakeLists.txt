foreach(build IN ITEMS 1 2)
  ilk_add_module(farm_${build} SOURCES farm.cpp RELOADABLE)
  target_compile_options(farm_${build} PRIVATE -O0 -DBUILD=${build})
  ilk_add_module(meter_${build} SOURCES meter.c RELOADABLE)
  target_compile_options(meter_${build} PRIVATE -DBUILD=${build})
endforeach()
ilk_add_module(farm_misfit SOURCES farm_misfit.cpp RELOADABLE)
target_compile_options(farm_misfit PRIVATE -O0)

ilk_add_test(reload_test SOURCES reload_test.cpp migrate_test.cpp
             MODULES farm_1 farm_2 farm_misfit meter_1 meter_2 filter_base)

if(TARGET python_test_modules)
  add_dependencies(python_test_modules farm_1 farm_2)
endif()
