# A user's project. It gets ilk from the git repository ILK_URL if that is set, and otherwise from an installation.
cmake_minimum_required(VERSION 3.25)
project(user LANGUAGES CXX)

if(ILK_URL)
  include(FetchContent)
  FetchContent_Declare(ilk GIT_REPOSITORY "${ILK_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(ilk)
else()
  find_package(ilk 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

ilk_add_module(shop SOURCES shop_module.cpp)

add_executable(host host.cpp)
target_link_libraries(host PRIVATE ilk::ilk)

if(TARGET ilk::sql)
  add_executable(store store.cpp)
  target_link_libraries(store PRIVATE ilk::json ilk::sql)
endif()

if("imgui" IN_LIST COMPONENTS)
  find_library(imgui_library imgui REQUIRED)
  add_executable(inspector inspector.cpp)
  target_link_libraries(inspector PRIVATE ilk::imgui "${imgui_library}")
endif()

if(Python_EXECUTABLE)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Embed)
  add_executable(embedder embedder.cpp)
  target_link_libraries(embedder PRIVATE ilk::ilk Python::Python)
endif()
