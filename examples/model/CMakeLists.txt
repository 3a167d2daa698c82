add_executable(models models.cpp)
target_link_libraries(models PRIVATE ilk::ilk)
