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

# ilk_add_module(<name> SOURCES <file>... [REFLECTION] [RELOADABLE] [LIBRARIES <library>...])
#
# Builds the loadable module <name>.so from sources that hold `ILK_MODULE(<name>, m) { ... }`.
# REFLECTION lets the sources use the C++26 front end. RELOADABLE lets ilk::reload replace the module.
function(ilk_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REFLECTION;RELOADABLE" "" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: ilk_add_module(<name> SOURCES <file>... [REFLECTION] [RELOADABLE] [LIBRARIES <library>...])")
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
endfunction()
