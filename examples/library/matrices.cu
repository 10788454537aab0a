// podium::Matrix in a kernel of one's own, in arithmetic, and in a linear system and an SVD.
//
//   nvcc -std=c++20 --extended-lambda matrices.cu $(pkg-config --cflags --libs podium) -o matrices
#include <cstdio>
#include <podium/podium.cuh>

namespace {

__global__ void add_to_diagonal(podium::MatrixView<double> matrix, double amount) {
  matrix(threadIdx.x, threadIdx.x) += amount;
}

void print(const char* name, const podium::Matrix<double>& matrix) {
  std::printf("%s =", name);
  for (const double element : matrix.to_cpu()) std::printf(" %g", element);
  std::printf("\n");
}

void demonstrate() {
  podium::Matrix<double> a(2, 2, {1, 1, 1, 1});
  const podium::Matrix<double> b(2, 2, {4, 1, 5, -1});
  add_to_diagonal<<<1, 2>>>(a.view(), 1);

  print("a + b", a + b);
  print("max(a, b)", a.apply(b, [] __device__(double x, double y) { return fmax(x, y); }));
  print("matmul(a, b)", matmul(a, b));
  print("solve(a, b)", solve(a, b));
  print("singular values", svd(a).s);
}

}  // namespace

int main() {
  try {
    demonstrate();
    return 0;
  } catch (const podium::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
