// Other projects' Matrix Market files, from the folder that PODIUM_TEST_MATRICES names, against SciPy's
// values.
#include <cmath>
#include <complex>
#include <cstdlib>
#include <random>

#include "tests/files/reading.hpp"

namespace podium::reading {
namespace {

using Complex = std::complex<double>;

/// By power iteration on A^H A, over the nonzeros.
double largest_singular_value(const FileMatrix& a) {
  struct Nonzero {
    std::int64_t row;
    std::int64_t col;
    Complex value;
  };
  std::vector<Nonzero> nonzeros;
  for (std::int64_t i = 0; i < a.rows * a.cols; ++i) {
    const Complex value = a.is_complex ? Complex(a.values[2 * i], a.values[2 * i + 1]) : a.values[i];
    if (value != 0.0) nonzeros.push_back({.row = i / a.cols, .col = i % a.cols, .value = value});
  }

  std::mt19937 random(3);
  std::vector<Complex> x(a.cols);
  for (Complex& element : x) element = static_cast<double>(random());
  double length = 0;
  for (int step = 0; step < 1000; ++step) {
    std::vector<Complex> y(a.rows);
    for (const auto& [row, col, value] : nonzeros) y[row] += value * x[col];
    x.assign(a.cols, 0);
    for (const auto& [row, col, value] : nonzeros) x[col] += std::conj(value) * y[row];
    length = 0;
    for (const Complex element : x) length += std::norm(element);
    length = std::sqrt(length);
    for (Complex& element : x) element /= length;
  }
  return std::sqrt(length);
}

class PublicMatrices : public testing::Test {
 protected:
  void SetUp() override {
    if (folder_ == nullptr || *folder_ == '\0') GTEST_SKIP() << "PODIUM_TEST_MATRICES is not set";
  }
  [[nodiscard]] std::string path_of(const std::string& name) const { return folder_ + ("/" + name + ".mtx"); }

 private:
  const char* folder_ = std::getenv("PODIUM_TEST_MATRICES");
};

TEST_F(PublicMatrices, HaveTheirShapeAndLargestSingularValue) {
  struct Known {
    std::string name;
    std::int64_t rows;
    std::int64_t cols;
    double norm;
  };
  const std::vector<Known> known = {
      {"west0067", 67, 67, 4.0607113089e+00},
      {"pores_1", 30, 30, 3.1239065516e+07},
      {"bp__1400", 822, 822, 4.0359105097e+02},
      {"Trefethen_20", 19, 19, 7.1512399644e+01},
      {"lp_afiro", 27, 51, 6.7811271497e+00},
      {"karate", 34, 34, 6.7256977276e+00},
      {"complex", 3, 3, 2.4178498749e+00},
      {"full_symmetric", 4, 4, 7.1097005539e+01},
      {"skew_int32", 6, 6, 3.0000000000e+07},
      {"array_hermitian", 3, 3, 6.9001406430e+01},
      {"array_skew-symmetric", 3, 3, 5.9236812878e+01},
      {"matrix_array_integer_general", 3, 2, 4.1327956640e+01},
      {"coordinate_symmetric_row_general_dup", 3, 3, 6.7416573868e+01},
      {"windows_lineendings_nist_ex1_more_freeformat", 5, 5, 3.7726658535e+02},
  };
  for (const auto& [name, rows, cols, norm] : known) {
    SCOPED_TRACE(name);
    const FileMatrix matrix = read_path(path_of(name));
    EXPECT_EQ(matrix.rows, rows);
    EXPECT_EQ(matrix.cols, cols);
    EXPECT_NEAR(largest_singular_value(matrix) / norm, 1, 1e-10);
  }
}

TEST_F(PublicMatrices, OneWithAnInfinityIsRefused) {
  EXPECT_THAT(refusal_of_path(path_of("skew_fp64")), testing::StartsWith("4:5: 'inf' is not finite"));
}

}  // namespace
}  // namespace podium::reading
