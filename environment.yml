# Everything that building Podium needs, without root: see docs/building.md. The NVIDIA driver is not in it.
name: podium
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gcc_linux-64=13
  - gxx_linux-64=13
  - meson>=1.5
  - ninja
  - pkg-config
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  - openblas>=0.3.30=*pthreads*
  - benchmark=1.9
  - cli11=2
  - fmt=12
  - nlohmann_json
  - libarchive
  - cpp-httplib
  - zlib
  - openssl
  - gtest
  - gmock
  - numpy
