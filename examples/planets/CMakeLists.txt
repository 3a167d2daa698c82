if(TARGET ilk-sql)
  add_executable(planets planets.cpp)
  target_link_libraries(planets PRIVATE ilk::json ilk::sql)
endif()
