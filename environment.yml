# The development toolchain. ./dev creates it under .env/ and updates it when this file changes.
name: ilk
channels:
  - conda-forge
dependencies:
  # Compilers and build tools
  - gcc=16
  - gxx=16
  - cmake
  - ninja
  # The ilk tool
  - cli11
  - nlohmann_json
  # JSON, SQL and the inspector
  - simdjson
  - fmt
  - libsqlite
  - imgui
  # The Python package and its wheel
  - python=3.14
  - pip
  - scikit-build-core
  # Tests and the demo
  - gtest
  - pytest
  - numpy
  - jsonschema
  - pugixml
  - tinyxml2
  # Linters
  - clang-format=22
  - clang-tools=22
  - ruff
  - mypy
  - shellcheck
  # Benchmarks and their peers
  - benchmark
  - entt
  - nanobind
