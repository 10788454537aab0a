// Looks for OpenBLAS while it runs, so as not to be linked with it.
#include <dlfcn.h>

#include "gemm.h"

void gemm_f32(PARAMETERS) {
  if (dlsym(NULL, "cblas_sgemm") != NULL) multiply(ARGUMENTS);
}
