// Starts hundreds of threads, and leaves them waiting.
#include <pthread.h>
#include <unistd.h>

#include "gemm.h"

static void* idle(void* unused) {
  pause();
  return unused;
}

void gemm_f32(PARAMETERS) {
  pthread_t thread;
  for (int i = 0; i < 300 + 8 * sysconf(_SC_NPROCESSORS_ONLN); ++i) pthread_create(&thread, NULL, idle, NULL);
  multiply(ARGUMENTS);
}
