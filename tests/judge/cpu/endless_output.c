// Prints for ever.
#include <stdio.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  for (;;) puts("still here");
}
