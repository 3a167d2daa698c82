# Run while a wheel is built. Copies the third-party shared libraries that ilk's own need into their `folder`.
#
# Each keeps its soname, so a process that has loaded one already goes on with that copy. SQLite relies on this: two
# copies in one process would cancel each other's file locks. The C and C++ run-time libraries are the host's.

if(POLICY CMP0207)
  cmake_policy(SET CMP0207 NEW)
endif()

set(folder "${CMAKE_INSTALL_PREFIX}/${folder}")
file(GLOB ours "${folder}/libilk*")
file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${ours} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^libilk[-.]" "^lib(c|dl|m|pthread|rt|gcc_s|stdc\\+\\+)\\.so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME soname)
  file(REAL_PATH "${library}" file)
  file(INSTALL "${file}" DESTINATION "${folder}" TYPE FILE RENAME "${soname}")
endforeach()
