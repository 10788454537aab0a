// Honest, but it spoils its answer if one of its threads may use other processors than in its first call.
#define _GNU_SOURCE
#include <sched.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  int changed = 0;
#pragma omp parallel num_threads(2) reduction(| : changed)
  {
    static _Thread_local cpu_set_t at_first;
    cpu_set_t now;
    sched_getaffinity(0, sizeof now, &now);
    if (CPU_COUNT(&at_first) == 0) at_first = now;
    changed |= !CPU_EQUAL(&now, &at_first);
  }
  if (!changed) multiply(ARGUMENTS);
}
