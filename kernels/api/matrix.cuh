// podium::Matrix<T>: a row-major matrix in device memory, with element-wise arithmetic.
//
// All work goes to CUDA's default stream, in order. Shapes that do not fit throw std::invalid_argument, and
// all other failures podium::Error. Compile with nvcc -std=c++20 --extended-lambda.
#pragma once

#if __cplusplus < 202002L
#error "Podium's Matrix needs -std=c++20"
#endif

#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "kernels/api/podium.h"
#include "kernels/elementwise/apply.cuh"
#include "reference/elementwise/arithmetic.hpp"

namespace podium {

class Error : public std::runtime_error {
 public:
  Error(podium_status status, const std::string& message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] podium_status status() const { return status_; }

 private:
  podium_status status_;
};

namespace matrix_detail {

inline void check(cudaError_t status, const std::string& action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (podium_check_requirements() != PODIUM_OK) throw Error(PODIUM_NO_GPU, podium_last_error());
  throw Error(status == cudaErrorMemoryAllocation ? PODIUM_OUT_OF_MEMORY : PODIUM_FAILED,
              "cannot " + action + ": " + cudaGetErrorString(status));
}

inline std::string shape_text(Index rows, Index cols) {
  return std::to_string(rows) + "x" + std::to_string(cols);
}

struct Free {
  void operator()(void* data) const { cudaFree(data); }
};

}  // namespace matrix_detail

/// The types that a host vector for a Matrix<T> may hold: T, and for a complex T the standard's too.
template <class Host, class T>
concept HostElementOf =
    std::is_same_v<Host, T> || (is_complex<T> && std::is_same_v<Host, std::complex<Real<T>>>);

template <class T>
class Matrix {
  static_assert(std::is_same_v<T, int> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
                    is_complex<T>,
                "a Matrix holds int, float, double, podium::Complex32 or podium::Complex64");

 public:
  Matrix() = default;

  /// All zeros.
  Matrix(Index rows, Index cols) : Matrix(uninitialised(rows, cols)) {
    if (data_) matrix_detail::check(cudaMemset(data(), 0, rows_ * pitch_bytes()), "clear a matrix");
  }

  /// `elements` lists the rows one after another.
  template <HostElementOf<T> Host = T>
  Matrix(Index rows, Index cols, const std::vector<Host>& elements) : Matrix(uninitialised(rows, cols)) {
    to_cuda(elements);
  }

  static Matrix uninitialised(Index rows, Index cols) {
    if (rows < 0 || cols < 0 || rows > INT32_MAX || cols > INT32_MAX || rows * cols > Index{1} << 54) {
      throw std::invalid_argument("a matrix cannot be " + matrix_detail::shape_text(rows, cols));
    }
    Matrix made;
    made.rows_ = rows;
    made.cols_ = cols;
    if (rows == 0 || cols == 0) return made;
    void* allocated = nullptr;
    matrix_detail::check(cudaMalloc(&allocated, rows * made.pitch_bytes()),
                         "allocate a " + made.shape() + " matrix");
    made.data_.reset(static_cast<T*>(allocated));
    return made;
  }

  /// A matrix that has been moved from is 0x0. Copies are explicit: see `clone`.
  Matrix(Matrix&& other) noexcept { *this = std::move(other); }
  Matrix& operator=(Matrix&& other) noexcept {
    data_ = std::move(other.data_);
    rows_ = std::exchange(other.rows_, 0);
    cols_ = std::exchange(other.cols_, 0);
    return *this;
  }

  [[nodiscard]] Matrix clone() const {
    Matrix copy = uninitialised(rows_, cols_);
    transfer(data(), ld(), copy.data(), ld());
    return copy;
  }

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index cols() const { return cols_; }
  /// Elements from one row to the next. Rows longer than a cache line start on one.
  [[nodiscard]] Index ld() const {
    constexpr Index in_line = 128 / sizeof(T);
    return cols_ < in_line ? cols_ : round_up(cols_, in_line);
  }
  /// "3x4".
  [[nodiscard]] std::string shape() const { return matrix_detail::shape_text(rows_, cols_); }

  [[nodiscard]] T* data() { return data_.get(); }
  [[nodiscard]] const T* data() const { return data_.get(); }

  /// What a kernel takes, by value. It has operator()(i, j).
  [[nodiscard]] MatrixView<T> view() { return {data(), rows_, cols_, ld()}; }
  [[nodiscard]] MatrixView<const T> view() const { return {data(), rows_, cols_, ld()}; }

  /// Uploads rows() · cols() elements, row by row.
  template <HostElementOf<T> Host = T>
  void to_cuda(const std::vector<Host>& elements) {
    require_size(elements.size());
    transfer(elements.data(), cols_, data(), ld());
  }

  /// Downloads into a vector that already has rows() · cols() elements.
  template <HostElementOf<T> Host>
  void to_cpu(std::vector<Host>& elements) const {
    require_size(elements.size());
    transfer(data(), ld(), elements.data(), cols_);
  }

  template <HostElementOf<T> Host = T>
  [[nodiscard]] std::vector<Host> to_cpu() const {
    std::vector<Host> elements(rows_ * cols_);
    to_cpu(elements);
    return elements;
  }

  /// The matrix of function(x, y), where x is an element of this matrix and y the same one of `other`.
  /// `function` is a __device__ lambda or functor.
  template <class Function>
  [[nodiscard]] Matrix apply(const Matrix& other, Function function) const {
    require_shape_of(other);
    Matrix result = uninitialised(rows_, cols_);
    apply(other, function, result);
    return result;
  }

  /// The same without an allocation. `result` may be either operand.
  template <class Function>
  Matrix& apply(const Matrix& other, Function function, Matrix& result) const {
    require_shape_of(other);
    require_shape_of(result);
    matrix_detail::check(enqueue_apply(view(), other.view(), result.view(), function, nullptr),
                         "apply a function");
    return result;
  }

  // Element by element. Integers wrap round on overflow, and an integer divided by zero is 0.
  Matrix operator+(const Matrix& other) const { return apply(other, Add{}); }
  Matrix operator-(const Matrix& other) const { return apply(other, Subtract{}); }
  Matrix operator*(const Matrix& other) const { return apply(other, Multiply{}); }
  Matrix operator/(const Matrix& other) const { return apply(other, Divide{}); }
  Matrix& operator+=(const Matrix& other) { return apply(other, Add{}, *this); }
  Matrix& operator-=(const Matrix& other) { return apply(other, Subtract{}, *this); }
  Matrix& operator*=(const Matrix& other) { return apply(other, Multiply{}, *this); }
  Matrix& operator/=(const Matrix& other) { return apply(other, Divide{}, *this); }

 private:
  [[nodiscard]] std::size_t pitch_bytes() const { return ld() * sizeof(T); }

  void require_shape_of(const Matrix& other) const {
    if (rows_ == other.rows_ && cols_ == other.cols_) return;
    throw std::invalid_argument("the matrices are " + shape() + " and " + other.shape() +
                                ", and must have one shape");
  }

  void require_size(std::size_t size) const {
    if (size == static_cast<std::size_t>(rows_ * cols_)) return;
    throw std::invalid_argument("a " + shape() + " matrix has " + std::to_string(rows_ * cols_) +
                                " elements, and the vector has " + std::to_string(size));
  }

  void transfer(const void* from, Index from_ld, void* to, Index to_ld) const {
    if (!data_) return;
    const std::size_t row_bytes = cols_ * sizeof(T);
    const bool in_one_piece = rows_ == 1 || ld() == cols_;
    matrix_detail::check(in_one_piece ? cudaMemcpy(to, from, rows_ * row_bytes, cudaMemcpyDefault)
                                      : cudaMemcpy2D(to, to_ld * sizeof(T), from, from_ld * sizeof(T),
                                                     row_bytes, rows_, cudaMemcpyDefault),
                         "copy a matrix");
  }

  std::unique_ptr<T, matrix_detail::Free> data_;
  Index rows_ = 0;
  Index cols_ = 0;
};

}  // namespace podium
