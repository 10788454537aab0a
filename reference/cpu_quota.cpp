#include "reference/cpu_quota.hpp"

#include <cblas.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "harness/base/control_groups.hpp"
#include "harness/base/parallel.hpp"

namespace podium {

void follow_cpu_quota() {
  if (quota_in_processors() != usable_threads()) return;
  openblas_set_num_threads(std::min(openblas_get_num_threads(), usable_threads()));
  setenv("OPENBLAS_NUM_THREADS", std::to_string(openblas_get_num_threads()).c_str(), 1);
  setenv("OMP_NUM_THREADS", std::to_string(usable_threads()).c_str(), 0);
}

}  // namespace podium
