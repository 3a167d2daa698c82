find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ilk-conformance ${sources})
target_compile_options(ilk-conformance PRIVATE -O0)
target_link_libraries(ilk-conformance PRIVATE ilk::ilk nlohmann_json::nlohmann_json)

# The cases are not part of the repository, so they run only where they lie beside it.
set(cases "${PROJECT_SOURCE_DIR}/../shared/conformance")
if(EXISTS "${cases}")
  foreach(suite classes types)
    add_test(NAME conformance_${suite} COMMAND "${cases}/compare" "${cases}/${suite}.cases.jsonl"
                                               "${cases}/${suite}.expected.jsonl" -- $<TARGET_FILE:ilk-conformance> ${suite})
  endforeach()
endif()
