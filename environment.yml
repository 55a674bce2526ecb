# All that `./dev demo`, `./dev test` and `pip install -e .` need, without root. See docs/install.md.
name: tilebound
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - binutils
  - cmake>=3.25
  - make
  - ninja
  - cli11
  - eigen=3.4
  - fmt
  - icu
  - libboost-devel
  - libconfig
  - libonnx
  - libprotobuf
  - nlohmann_json
  - tbb-devel
  - yaml-cpp
  - zlib
  - python>=3.9
  - jinja2
  - pip
  - pybind11
  # For the tests
  - catch2=2.13
  - distributed
  - pandas
  - pytest
