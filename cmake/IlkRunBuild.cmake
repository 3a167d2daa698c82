# Runs `ilk build` for ilk_add_module(... HEADERS ...). After `--` come --ilk-settings=<file>, which describes the target,
# and then either --ilk-inputs=<file>, to touch that file and write its depfile, or the link command to stand in for.

cmake_minimum_required(VERSION 3.25)

set(link_flags "")
set(previous "")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE ${last})
  set(word "${CMAKE_ARGV${index}}")
  if(word MATCHES "^--ilk-settings=(.*)")
    include("${CMAKE_MATCH_1}")
  elseif(word MATCHES "^--ilk-inputs=(.*)")
    set(output "${CMAKE_MATCH_1}")
    set(dry_run --dry-run "--depfile=${output}.d")
  elseif(word MATCHES "--dependency-file[=,](.*)")
    list(APPEND link_flags "--depfile=${CMAKE_MATCH_1}")  # The linker would list temporary files in it.
  elseif(previous STREQUAL "-o")
    set(output "${word}")
  elseif(previous STREQUAL "-Xlinker")
    list(APPEND link_flags --ldflag=-Xlinker "--ldflag=${word}")
  elseif(NOT word STREQUAL "-Xlinker" AND (DEFINED output OR word MATCHES "^-(Wl,|L|pthread|fopenmp|fsanitize|-coverage)"))
    list(APPEND link_flags "--ldflag=${word}")
  endif()
  set(previous "${word}")
endforeach()

list(REMOVE_ITEM folders "" /usr/include ${implicit_folders})
list(REMOVE_ITEM definitions "")
list(TRANSFORM folders PREPEND -I)
list(TRANSFORM definitions PREPEND -D)

# The project's compiler may not be GCC, so only the flags that change what a header means are passed on.
separate_arguments(cxx_flags UNIX_COMMAND "${cxx_flags}")
foreach(option IN LISTS compile_options)
  if(option MATCHES "^SHELL:(.*)")
    separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
  endif()
  list(APPEND cxx_flags ${option})
endforeach()
set(with_value "[DUI]|include|imacros|isystem|iquote|idirafter")
set(without_value "pthread|fopenmp|f(un)?signed-char|fshort-.*|fpack-struct.*|m.*")
set(header_flags "")
set(previous "")
foreach(flag IN LISTS cxx_flags)
  if(previous MATCHES "^-(mllvm|X.+)$")
    set(flag "")  # It is for another program.
  elseif(previous MATCHES "^-(${with_value})$"
         OR (flag MATCHES "^-((${with_value}).*|${without_value})$" AND NOT flag MATCHES "^-(mllvm|include-pch)$"))
    list(APPEND header_flags "--cxxflag=${flag}")
  endif()
  set(previous "${flag}")
endforeach()

if(gcc AND NOT DEFINED ENV{ILK_CXX})
  set(ENV{ILK_CXX} "${gcc}")
endif()
execute_process(COMMAND "${tool}" build ${options} -o "${output}" ${folders} ${definitions} ${header_flags} ${link_flags}
                        ${dry_run}
                RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "ilk build failed")
endif()

# A module that was up to date must not look stale to the next build.
file(TOUCH "${output}")
