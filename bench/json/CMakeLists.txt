find_package(simdjson CONFIG REQUIRED)

ilk_add_module(corpus SOURCES corpus_cxx26.cpp REFLECTION)

# Only the peer is built for this processor.
add_library(json-peer OBJECT peer_cxx26.cpp)
ilk_enable_reflection(json-peer)
target_compile_options(json-peer PRIVATE -march=native)
target_link_libraries(json-peer PUBLIC simdjson::simdjson)

add_executable(ilk-bench-json ../main.cpp rows.cpp)
target_include_directories(ilk-bench-json PRIVATE ..)
target_compile_definitions(ilk-bench-json PRIVATE ILK_BENCH_CORPUS="$<TARGET_FILE:corpus>")
target_link_libraries(ilk-bench-json PRIVATE ilk::json json-peer benchmark::benchmark)
add_dependencies(ilk-bench-json corpus)
