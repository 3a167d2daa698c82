# Takes the compiler and the libraries from the conda environment: $ILK_ENV, or else .env in the checkout.

if(DEFINED ENV{ILK_ENV})
  set(ILK_ENV "$ENV{ILK_ENV}" CACHE PATH "The conda environment")
else()
  cmake_path(SET ilk_default_env NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../.env")
  set(ILK_ENV "${ilk_default_env}" CACHE PATH "The conda environment")
endif()

set(CMAKE_C_COMPILER "${ILK_ENV}/bin/gcc")
set(CMAKE_CXX_COMPILER "${ILK_ENV}/bin/g++")
set(CMAKE_MAKE_PROGRAM "${ILK_ENV}/bin/ninja" CACHE FILEPATH "The build program")
list(PREPEND CMAKE_PREFIX_PATH "${ILK_ENV}")
