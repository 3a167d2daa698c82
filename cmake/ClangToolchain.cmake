# As CondaToolchain.cmake, with the compiler from $ILK_CLANG_ENV, or else from .env-clang in the checkout.

include("${CMAKE_CURRENT_LIST_DIR}/CondaToolchain.cmake")

ilk_choose_environment(ILK_CLANG_ENV .env-clang)
set(CMAKE_C_COMPILER "${ILK_CLANG_ENV}/bin/clang")
set(CMAKE_CXX_COMPILER "${ILK_CLANG_ENV}/bin/clang++")

# This compiler records only its own environment, and CMake installs no run path that lies in the checkout.
set(CMAKE_INSTALL_RPATH "${ILK_ENV}/lib")
