add_subdirectory(c_host)
add_subdirectory(feed)
add_subdirectory(model)
