# Takes the compiler and the libraries from the conda environment: $ILK_ENV, or else .env in the checkout.

function(ilk_choose_environment variable default_folder)
  if(DEFINED ENV{${variable}})
    set(folder "$ENV{${variable}}")
  else()
    cmake_path(SET folder NORMALIZE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../${default_folder}")
  endif()
  set(${variable} "${folder}" CACHE PATH "A conda environment")
endfunction()

ilk_choose_environment(ILK_ENV .env)
set(CMAKE_C_COMPILER "${ILK_ENV}/bin/gcc")
set(CMAKE_CXX_COMPILER "${ILK_ENV}/bin/g++")
set(CMAKE_MAKE_PROGRAM "${ILK_ENV}/bin/ninja" CACHE FILEPATH "The build program")
list(PREPEND CMAKE_PREFIX_PATH "${ILK_ENV}")
