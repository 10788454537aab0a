// Never returns.
#include <unistd.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  for (;;) pause();
}
