// Makes OpenBLAS seem wrong or slow to the code under test.
#pragma once

namespace podium {

/// While one exists, DGEMM and DGETRS return results that are off by one part in a million.
class SpoiledOpenblas {
 public:
  SpoiledOpenblas();
  SpoiledOpenblas(const SpoiledOpenblas&) = delete;
  SpoiledOpenblas& operator=(const SpoiledOpenblas&) = delete;
  ~SpoiledOpenblas();
};

/// How many threads OpenBLAS was allowed.
int threads_of_last_dgemm();

/// Makes the one measurement of this host's rate come out below 11 GFLOP/s, so that the paths for large tasks
/// are taken at the same modest sizes on every machine.
void pose_as_slow_host();

}  // namespace podium
