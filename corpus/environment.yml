# The libraries of the corpus that the development toolchain does not have. ./dev corpus installs them.
name: ilk-corpus
channels:
  - conda-forge
dependencies:
  - geographiclib-cpp
  - glm
  - jsoncpp
  - leveldb
  - muparser
  - re2
  - snappy
  - yaml-cpp
