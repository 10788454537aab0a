#include <podium/podium.h>
#include <stdio.h>

int main(void) {
  const float a[] = {1, 0, 0, 1, 1, 0, 0, 1, 1};
  float x[] = {5, 2, -1};
  if (podium_solve(PODIUM_F32, PODIUM_COL_MAJOR, 3, 1, a, 3, x, 3, NULL) != PODIUM_OK) return 1;
  printf("x = %g %g %g\n", x[0], x[1], x[2]);
  return 0;
}
