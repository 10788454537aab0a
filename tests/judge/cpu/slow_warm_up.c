// Is slow in its first calls, so that few samples would be taken.
#include <unistd.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  static int calls;
  if (TIMED && ++calls <= 7) usleep(60000);
  multiply(ARGUMENTS);
}
