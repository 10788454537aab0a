void shift_f32(float* x, const int* by, long n) {
  for (long i = 0; i < n; ++i) x[i] -= *by;
}
