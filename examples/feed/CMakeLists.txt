# The demo: pugixml becomes a module, and a host that has never seen pugixml reads a feed through it.
# Then Python does, through the same file.

add_executable(read_feed read_feed.cpp)
target_link_libraries(read_feed PRIVATE ilk::ilk)

set(module "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/pugi.so")
if(ILK_HAS_REFLECTION)
  file(GLOB_RECURSE ilk_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/*")
  add_custom_command(
    OUTPUT "${module}"
    COMMAND ilk-tool build pugixml.hpp -l pugixml -o pugi.so
    WORKING_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
    DEPENDS ilk-tool ${ilk_headers}
    COMMENT "ilk build pugixml.hpp -l pugixml -o pugi.so"
    VERBATIM)
  add_custom_target(pugi ALL DEPENDS "${module}")
else()
  find_package(pugixml CONFIG REQUIRED)
  ilk_add_module(pugi SOURCES pugi_by_hand.cpp LIBRARIES pugixml::pugixml)
endif()

set(feed "${CMAKE_CURRENT_SOURCE_DIR}/feed.xml")
if(TARGET ilk-python)
  set(python_step
      COMMAND "${CMAKE_COMMAND}" -E echo "python read_feed.py pugi.so feed.xml"
      COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "${Python_EXECUTABLE}"
              "${CMAKE_CURRENT_SOURCE_DIR}/read_feed.py" "${module}" "${feed}")
endif()
add_custom_target(demo
  COMMAND read_feed "${module}" "${feed}"
  ${python_step}
  COMMENT "read_feed pugi.so feed.xml"
  USES_TERMINAL VERBATIM)
add_dependencies(demo pugi)
if(TARGET ilk-python)
  add_dependencies(demo ilk-python)
endif()
