# One model, described by hand and, where the compiler can, by reflection.
ilk_add_module(describe_listed SOURCES model_listed.cpp)
set(modules describe_listed)
if(ILK_HAS_REFLECTION)
  ilk_add_module(describe_reflected SOURCES model_reflected_cxx26.cpp REFLECTION)
  list(APPEND modules describe_reflected)
endif()

# Several blocks in one file, under the options most likely to lose or reorder them. It is not linked to libilk.
add_library(describe_blocks MODULE blocks_first.cpp blocks_last.cpp)
set_target_properties(describe_blocks PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden UNITY_BUILD OFF)
target_include_directories(describe_blocks PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(describe_blocks PRIVATE -O2 -ffunction-sections -fdata-sections)
target_link_options(describe_blocks PRIVATE LINKER:--gc-sections,-z,defs)
include(CheckLinkerFlag)
check_linker_flag(CXX -flto ILK_HAS_LTO)  # conda-forge's Clang comes without the linker's plugin.
if(ILK_HAS_LTO)
  target_compile_options(describe_blocks PRIVATE -flto)
  target_link_options(describe_blocks PRIVATE -flto)
endif()

add_library(describe_comet STATIC comet.cpp)
target_link_libraries(describe_comet PRIVATE ilk::ilk)
target_compile_options(describe_comet PRIVATE -O2 -ffunction-sections -fdata-sections)

ilk_add_test(describe_test
  SOURCES builder_test.cpp copyable_test.cpp dump.cpp linking_test.cpp model_test.cpp
  MODULES ${modules} describe_blocks
  LIBRARIES describe_comet)
target_link_options(describe_test PRIVATE LINKER:--gc-sections)

if(ILK_HAS_REFLECTION)
  target_compile_definitions(describe_test PRIVATE ILK_TEST_REFLECTION)
  ilk_add_test(reflect_test_cxx26 REFLECTION SOURCES reflect_test_cxx26.cpp selection_test_cxx26.cpp skipped_test_cxx26.cpp
    unlisted_test_cxx26.cpp)
endif()

# A misuse of the builder must fail to compile, with a message in the user's terms.
function(ilk_add_misuse_test name message)
  add_test(NAME describe_misuse.${name}
    COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only "-I${PROJECT_SOURCE_DIR}/include" -D${name}
            "${CMAKE_CURRENT_SOURCE_DIR}/misuse.cpp")
  set_tests_properties(describe_misuse.${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()
ilk_add_misuse_test(MORE_NAMES_THAN_PARAMETERS "there are more names than parameters")
ilk_add_misuse_test(RANGE_ON_A_STRING "ilk::range goes on")
ilk_add_misuse_test(ADOPTS_ON_A_FUNCTION "ilk::adopts goes on a parameter")
ilk_add_misuse_test(METHOD_AS_A_FIELD "this is a method")
ilk_add_misuse_test(MISSING_CONSTRUCTOR "no public constructor that takes these arguments")
