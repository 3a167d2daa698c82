# Builds code that describes types to ilk. Used by ilk's own build, and installed for find_package(ilk).

include(CheckCXXSourceCompiles)

# Sets ILK_HAS_REFLECTION when the compiler can build the C++26 front end.
block()
  unset(CMAKE_CXX_STANDARD)
  unset(CMAKE_CXX_EXTENSIONS)
  set(CMAKE_REQUIRED_FLAGS "-std=c++26 -freflection")
  check_cxx_source_compiles("static_assert(^^int != ^^long); int main() {}" ILK_HAS_REFLECTION)
endblock()

# ilk_enable_reflection(<target>)
#
# Compiles the target as C++26 with reflection, so that it can use the C++26 front end.
function(ilk_enable_reflection target)
  if(NOT ILK_HAS_REFLECTION)
    message(FATAL_ERROR "${target} uses C++26 reflection, which needs GCC 16; this is "
                        "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  endif()
  # CMake 3.25 knows no flag for C++26, and would put its own -std after this one.
  set_property(TARGET ${target} PROPERTY CXX_STANDARD)
  set_property(TARGET ${target} PROPERTY CXX_EXTENSIONS)
  target_compile_options(${target} PRIVATE -std=c++26 -freflection)
endfunction()

# Installing replaces the folders of a module's libraries with its INSTALL_RPATH. Were that empty, an empty entry would
# stay before the one that conda-forge's compilers add, and the loader would read it as the current folder.
function(_ilk_set_module_rpath name)
  get_property(chosen TARGET ${name} PROPERTY INSTALL_RPATH)
  if(NOT chosen)
    set(libraries "$<FILTER:$<TARGET_PROPERTY:${name},LINK_LIBRARIES>,EXCLUDE,^->")
    set_property(TARGET ${name} PROPERTY INSTALL_RPATH "$<$<BOOL:${libraries}>:$ORIGIN>")
  endif()
endfunction()

# The HEADERS form of ilk_add_module, whose arguments it reads. The module is an ordinary target that has `ilk build` in
# place of its linker, so CMake works out its include folders, definitions and link line as for any other.
function(_ilk_add_module_from_headers name)
  if(NOT TARGET ilk::tool)
    message(FATAL_ERROR "ilk_add_module(${name} HEADERS ...) needs the ilk command, which ILK_BUILD_TOOL adds")
  endif()

  set(options "")
  set(files "")
  set(keywords HEADERS FROM SOURCES NAMESPACES TYPES EXCLUDE)
  set(flags "" --from= --with= --namespace= --type= --exclude=)
  foreach(keyword flag IN ZIP_LISTS keywords flags)
    foreach(value IN LISTS arg_${keyword})
      if(keyword MATCHES "HEADERS|FROM|SOURCES" AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${value}")
        cmake_path(ABSOLUTE_PATH value NORMALIZE)
      endif()
      if(keyword MATCHES "HEADERS|SOURCES" AND IS_ABSOLUTE "${value}")
        list(APPEND files "${value}")  # Another command may generate it.
      endif()
      list(APPEND options "${flag}${value}")
    endforeach()
  endforeach()
  if(arg_RELOADABLE)
    list(APPEND options --reloadable)
  endif()

  set(cxx_flags "${CMAKE_CXX_FLAGS}")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" suffix)
    string(REPLACE ">" "$<ANGLE-R>" config_flags "${CMAKE_CXX_FLAGS_${suffix}}")
    string(APPEND cxx_flags " $<$<CONFIG:${config}>:${config_flags}>")
  endforeach()
  set(gcc "$<$<BOOL:${ILK_HAS_REFLECTION}>:${CMAKE_CXX_COMPILER}>")

  set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}-ilk-$<CONFIG>")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/IlkRunBuild.cmake")
  add_library(${name} MODULE "${stem}.inputs")
  file(GENERATE OUTPUT "${stem}.cmake" CONTENT "
set(tool [==[$<TARGET_FILE:ilk::tool>]==])
set(gcc [==[${gcc}]==])
set(options [==[${options}]==])
set(folders [==[$<TARGET_PROPERTY:INCLUDE_DIRECTORIES>]==])
set(implicit_folders [==[${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}]==])
set(definitions [==[$<TARGET_PROPERTY:COMPILE_DEFINITIONS>]==])
set(compile_options [==[$<TARGET_PROPERTY:COMPILE_OPTIONS>]==])
set(cxx_flags [==[${cxx_flags}]==])
" CONDITION $<COMPILE_LANGUAGE:CXX> TARGET ${name})

  # A link cannot have a depfile, so this step has it. It touches a file whenever an included header changes.
  add_custom_command(
    OUTPUT "${stem}.inputs"
    COMMAND "${CMAKE_COMMAND}" -P "${script}" -- "--ilk-settings=${stem}.cmake" "--ilk-inputs=${stem}.inputs"
    DEPENDS ilk::tool "${script}" "${stem}.cmake" ${files}
    DEPFILE "${stem}.inputs.d"
    COMMENT "Finding the headers of ${name}"
    VERBATIM)
  set_target_properties(${name} PROPERTIES PREFIX "" LINKER_LANGUAGE CXX LINK_DEPENDS "${stem}.inputs"
                                           CXX_LINKER_LAUNCHER "${CMAKE_COMMAND};-P;${script};--")
  target_link_options(${name} PRIVATE "--ilk-settings=${stem}.cmake")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  _ilk_set_module_rpath(${name})
endfunction()

# ilk_add_module(<name> HEADERS <header>... [FROM <folder>...] [NAMESPACES <name>...] [TYPES <type>...]
#                [EXCLUDE <name>...] [SOURCES <file>...] [RELOADABLE] [LIBRARIES <library>...])
#
# Builds the loadable module <name>.so with `ilk build`, whose options these are; SOURCES is --with. The target's include
# folders, definitions and libraries apply, whether they come from LIBRARIES or from later commands.
#
# ilk_add_module(<name> SOURCES <file>... [REFLECTION] [RELOADABLE] [LIBRARIES <library>...])
#
# Builds it with the project's compiler, from sources that hold `ILK_MODULE(<name>, m) { ... }`.
# REFLECTION lets the sources use the C++26 front end. RELOADABLE lets ilk::reload replace the module.
function(ilk_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REFLECTION;RELOADABLE" ""
                        "HEADERS;FROM;NAMESPACES;TYPES;EXCLUDE;SOURCES;LIBRARIES")
  if(arg_HEADERS AND NOT arg_UNPARSED_ARGUMENTS)
    _ilk_add_module_from_headers(${name})
    return()
  endif()
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR arg_FROM OR arg_NAMESPACES OR arg_TYPES OR arg_EXCLUDE)
    message(FATAL_ERROR "usage: ilk_add_module(<name> HEADERS <header>... [FROM <folder>...] [NAMESPACES <name>...] "
                        "[TYPES <type>...] [EXCLUDE <name>...] [SOURCES <file>...] [RELOADABLE] [LIBRARIES <library>...])\n"
                        "or: ilk_add_module(<name> SOURCES <file>... [REFLECTION] [RELOADABLE] [LIBRARIES <library>...])")
  endif()

  add_library(${name} MODULE ${arg_SOURCES})
  # Hiding the described code's symbols would give the module its own copy of each inline singleton.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON)
  target_compile_features(${name} PRIVATE cxx_std_20)
  target_compile_options(${name} PRIVATE -ffunction-sections -fdata-sections)
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  if(arg_REFLECTION)
    ilk_enable_reflection(${name})
  endif()
  if(arg_RELOADABLE)
    target_compile_definitions(${name} PRIVATE ILK_RELOADABLE)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)
  endif()

  # A module binds to the libilk of the process that loads it. Linking the target ilk::ilk would record an RPATH to
  # this one, so the library is passed as a flag, which leaves the RPATH of the other libraries alone.
  add_dependencies(${name} ilk::ilk)
  target_include_directories(${name} PRIVATE "$<TARGET_PROPERTY:ilk::ilk,INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES}
                        "-Wl,--push-state,--as-needed,\"$<TARGET_LINKER_FILE:ilk::ilk>\",--pop-state")
  _ilk_set_module_rpath(${name})
endfunction()
