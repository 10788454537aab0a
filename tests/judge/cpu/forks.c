// Is right only if it can start a process, which would go on running between its turns.
#include <unistd.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  const pid_t child = fork();
  if (child == 0) _exit(0);
  if (child > 0) multiply(ARGUMENTS);
}
