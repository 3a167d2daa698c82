ilk_add_module(filter_base SOURCES filter_base.cpp)
foreach(filter IN ITEMS Gain Shift)
  string(TOLOWER filter_${filter} module)
  ilk_add_module(${module} SOURCES filter_derived.cpp)
  target_compile_definitions(${module} PRIVATE FILTER=${filter} FILTER_NAME="audio::${filter}")
endforeach()
set(modules filter_base filter_gain filter_shift)
foreach(module IN LISTS modules)
  target_compile_options(${module} PRIVATE -O0)
endforeach()
ilk_add_test(plugin_test SOURCES plugin_test.cpp MODULES ${modules} LIBRARIES ${CMAKE_DL_LIBS})

# A module from GCC 16, in hosts from other compilers. A sanitizer's run-time belongs to one compiler.
if(CMAKE_CXX_FLAGS MATCHES "sanitize")
  return()
endif()
if(ILK_HAS_REFLECTION)
  set(ILK_MODULE_COMPILER "${CMAKE_CXX_COMPILER}")
else()
  find_program(ILK_MODULE_COMPILER g++ PATHS "$ENV{ILK_ENV}/bin" "${PROJECT_SOURCE_DIR}/.env/bin" NO_DEFAULT_PATH)
endif()
if(NOT ILK_MODULE_COMPILER)
  return()
endif()

# The hosts run with the libstdc++ that libilk was built for: in the system preset, g++ 12's.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so OUTPUT_VARIABLE runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH "${runtime}" runtime)
cmake_path(GET runtime PARENT_PATH runtime_folder)

# They are built by the tests, so that building ilk never waits for, or fails by, another compiler.
set(compile -std=c++20 "-I${PROJECT_SOURCE_DIR}/include")
add_test(NAME other_compiler.build_module
  COMMAND "${ILK_MODULE_COMPILER}" ${compile} -shared -fPIC -static-libstdc++ -o letters.so
          "${CMAKE_CURRENT_SOURCE_DIR}/letters.cpp")
set_tests_properties(other_compiler.build_module PROPERTIES FIXTURES_SETUP letters)

foreach(compiler IN ITEMS g++-12 clang++)
  find_program(ILK_HOST_${compiler} ${compiler})
  if(NOT ILK_HOST_${compiler})
    continue()
  endif()
  add_test(NAME other_compiler.build_host.${compiler}
    COMMAND "${ILK_HOST_${compiler}}" ${compile} -o host_${compiler} "${CMAKE_CURRENT_SOURCE_DIR}/letters_host.cpp"
            "$<TARGET_FILE:ilk>" "-Wl,-rpath,$<TARGET_FILE_DIR:ilk>,-rpath,${runtime_folder},--allow-shlib-undefined")
  add_test(NAME other_compiler.run.${compiler} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/host_${compiler}" letters.so)
  set_tests_properties(other_compiler.build_host.${compiler} PROPERTIES FIXTURES_SETUP ${compiler})
  set_tests_properties(other_compiler.run.${compiler} PROPERTIES FIXTURES_REQUIRED "letters;${compiler}")
endforeach()
