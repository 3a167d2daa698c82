# Run while a wheel is installed. Copies the third-party shared libraries that `ours` need into `folder`.
#
# Each keeps its soname, so a process that has loaded one already goes on with that copy. SQLite relies on this: two
# copies in one process would cancel each other's file locks. The C and C++ run-time libraries are the host's.

file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${ours} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt|gcc_s|stdc\\+\\+)\\.so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME soname)
  if(NOT soname MATCHES "^libilk[-.]")
    file(REAL_PATH "${library}" file)
    file(INSTALL "${file}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${folder}" RENAME "${soname}")
  endif()
endforeach()
