ilk_add_test(allocation_test SOURCES allocation_test.cpp LIBRARIES ilk::json)

# A sanitizer reserves far more memory than the cap.
if(NOT CMAKE_CXX_FLAGS MATCHES "sanitize")
  ilk_add_test(limits_test SOURCES limits_test.cpp LIBRARIES ilk::json ilk::sql)
endif()
