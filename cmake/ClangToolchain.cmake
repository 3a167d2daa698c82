# As CondaToolchain.cmake, with the compiler from $ILK_CLANG_ENV, or else from .env-clang in the checkout.

include("${CMAKE_CURRENT_LIST_DIR}/CondaToolchain.cmake")

if(DEFINED ENV{ILK_CLANG_ENV})
  set(ILK_CLANG_ENV "$ENV{ILK_CLANG_ENV}" CACHE PATH "The conda environment that holds Clang")
else()
  cmake_path(SET ilk_default_env NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.env-clang")
  set(ILK_CLANG_ENV "${ilk_default_env}" CACHE PATH "The conda environment that holds Clang")
endif()

set(CMAKE_C_COMPILER "${ILK_CLANG_ENV}/bin/clang")
set(CMAKE_CXX_COMPILER "${ILK_CLANG_ENV}/bin/clang++")

# This compiler records only its own environment, and CMake installs no run path that lies in the checkout.
set(CMAKE_INSTALL_RPATH "${ILK_ENV}/lib")
