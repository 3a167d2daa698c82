# The compiler of the clang preset. It is over a gigabyte, so ./dev creates it, under .env-clang/, only for that preset.
name: ilk-clang
channels:
  - conda-forge
dependencies:
  - clang=23
  - clangxx=23
