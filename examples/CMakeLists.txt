add_subdirectory(feed)
