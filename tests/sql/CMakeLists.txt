if(NOT TARGET ilk-sql)
  return()
endif()

ilk_add_test(sql_test SOURCES model.cpp forms_test.cpp query_test.cpp table_test.cpp connection_test.cpp
                              dynamic_test.cpp LIBRARIES ilk::sql)

add_executable(sql_c_test c_test.c)
target_link_libraries(sql_c_test PRIVATE ilk::sql)
add_test(NAME sql_c_test COMMAND sql_c_test)

if(TARGET planets)
  function(add_planets_test name expected)
    add_test(NAME example_planets_${name}
             COMMAND planets "${PROJECT_SOURCE_DIR}/examples/planets/planets.json" ${ARGN})
    set_tests_properties(example_planets_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endfunction()

  add_planets_test(sorted "^Mercury +88\nVenus +224.7\nEarth +365.2\nMars +687\nJupiter .*Neptune +59800\n$" orbit.days)
  add_planets_test(filtered "^Neptune +Johann Galle\nUranus +William Herschel\n$" discovery.by ice_giant)
  add_planets_test(misspelt "did you mean \"diameter_km\"" diameter_kn)
endif()
