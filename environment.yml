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
  - cuda-cuobjdump
  - libcublas-dev
  - libcusolver-dev
  - libcusparse-dev
  - openblas>=0.3.30=*pthreads*
  - benchmark
  - cli11
  - fmt
  - nlohmann_json
  - zlib
  - gtest
  - gmock
  - numpy
