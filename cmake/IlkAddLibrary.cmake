# ilk_add_library(<target> <name> <source>...)
#
# Adds one of ilk's own shared libraries, which users know as ilk::<name>.
function(ilk_add_library target name)
  add_library(${target} SHARED ${ARGN})
  add_library(ilk::${name} ALIAS ${target})

  set(exports "${PROJECT_SOURCE_DIR}/src/exports.map")
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS "${exports}"
                                             CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")

  # Calls within the library go straight to their target.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -fno-plt)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  # Objects are released, and threads end their caches, until the process exits. So the code is never unloaded.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
endfunction()
