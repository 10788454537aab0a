// Takes a gibibyte, and waits.
#include <unistd.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  static char* volatile last;
  for (int i = 0; i < 1024; ++i) last = memset(malloc(1 << 20), 1, 1 << 20);
  for (;;) pause();
}
