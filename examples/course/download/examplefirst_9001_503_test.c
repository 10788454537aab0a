// A made-up student's own test, which the judge leaves out.
#include "dgemm.h"

int main(void) {
  double a = 2, b = 3, c = 1;
  square_dgemm(1, &a, &b, &c);
  return c == 7 ? 0 : 1;
}
