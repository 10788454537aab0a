#include "tests/library/test_matrix.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "harness/core/dtype.hpp"

#ifdef WITH_CUDA
#include "harness/device/check.hpp"
#endif

namespace podium::library_test {
namespace {

constexpr std::byte nan_byte{0xff};

}  // namespace

Numbers random_numbers(podium_type type, std::int64_t rows, std::int64_t cols, int seed) {
  std::mt19937 random(seed);
  const auto eighths = [&] { return static_cast<double>(random() % 17) / 8 - 1; };
  Numbers numbers(rows, std::vector<Number>(cols));
  for (auto& row : numbers) {
    for (Number& x : row) x = {eighths(), is_complex_dtype(static_cast<DType>(type)) ? eighths() : 0};
  }
  return numbers;
}

Numbers identity(std::size_t n) {
  Numbers numbers(n, std::vector<Number>(n));
  for (std::size_t i = 0; i < n; ++i) numbers[i][i] = 1;
  return numbers;
}

Numbers applied(podium_op op, const Numbers& x) {
  if (op == PODIUM_NO_TRANS) return x;
  Numbers turned(x[0].size());
  for (const auto& row : x) {
    for (std::size_t j = 0; j < row.size(); ++j)
      turned[j].push_back(op == PODIUM_TRANS ? row[j] : std::conj(row[j]));
  }
  return turned;
}

Numbers product(const Numbers& x, const Numbers& y) {
  Numbers result(x.size(), std::vector<Number>(y[0].size()));
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t p = 0; p < y.size(); ++p) {
      for (std::size_t j = 0; j < y[p].size(); ++j) result[i][j] += x[i][p] * y[p][j];
    }
  }
  return result;
}

double distance(const Numbers& x, const Numbers& y) {
  double largest = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < x[i].size(); ++j) {
      const double apart = std::abs(x[i][j] - y.at(i).at(j));
      largest = std::isnan(apart) ? INFINITY : std::max(largest, apart);
    }
  }
  return largest;
}

Block::Block(const std::vector<std::byte>& content, Memory memory)
    : bytes_(content.size()), on_card_(memory == Memory::device || memory == Memory::managed) {
#ifdef WITH_CUDA
  if (on_card_) {
    void* allocated = nullptr;
    check(memory == Memory::device ? cudaMalloc(&allocated, bytes_) : cudaMallocManaged(&allocated, bytes_));
    data_.reset(static_cast<std::byte*>(allocated), cudaFree);
    check(cudaMemcpy(allocated, content.data(), bytes_, cudaMemcpyDefault));
    check(cudaDeviceSynchronize());
    return;
  }
#endif
  const std::size_t offset = memory == Memory::misaligned_host ? sizeof(float) : 0;
  const auto owner = std::make_shared<std::vector<std::byte>>(offset + bytes_);
  data_ = {owner, owner->data() + offset};
  std::ranges::copy(content, data_.get());
}

std::vector<std::byte> Block::content() const {
  if (!on_card_) return {data_.get(), data_.get() + bytes_};
  std::vector<std::byte> copy(bytes_);
#ifdef WITH_CUDA
  check(cudaMemcpy(copy.data(), data(), bytes_, cudaMemcpyDefault));
#endif
  return copy;
}

TestMatrix::TestMatrix(const Storage& storage, const Numbers& numbers)
    : storage_(storage),
      rows_(std::ssize(numbers)),
      cols_(std::ssize(numbers[0])),
      block_(encoded(numbers), storage.memory) {}

TestMatrix::TestMatrix(const Storage& storage, std::int64_t rows, std::int64_t cols)
    : storage_(storage), rows_(rows), cols_(cols), block_(encoded({}), storage.memory) {}

std::vector<std::byte> TestMatrix::encoded(const Numbers& numbers) const {
  return with_type(FloatTypes{}, static_cast<DType>(storage_.type), [&]<class T>() {
    std::vector<std::byte> bytes((by_rows() ? rows_ : cols_) * ld() * sizeof(T), nan_byte);
    for (Index i = 0; i < std::ssize(numbers); ++i) {
      for (Index j = 0; j < cols_; ++j) {
        const T element = convert<T>(Complex64{numbers[i][j].real(), numbers[i][j].imag()});
        std::memcpy(&bytes[(by_rows() ? i * ld() + j : j * ld() + i) * sizeof(T)], &element, sizeof(T));
      }
    }
    return bytes;
  });
}

Numbers TestMatrix::numbers() const {
  std::vector<std::byte> bytes = block_.content();
  Numbers numbers(rows_);
  with_type(FloatTypes{}, static_cast<DType>(storage_.type), [&]<class T>() {
    for (Index i = 0; i < rows_; ++i) {
      for (Index j = 0; j < cols_; ++j) {
        std::byte* const place = &bytes[(by_rows() ? i * ld() + j : j * ld() + i) * sizeof(T)];
        T element;
        std::memcpy(&element, place, sizeof(T));
        std::fill_n(place, sizeof(T), nan_byte);
        numbers[i].emplace_back(convert<Complex64>(element).re, convert<Complex64>(element).im);
      }
    }
  });
  EXPECT_EQ(std::ranges::count(bytes, nan_byte), std::ssize(bytes)) << "the padding was written";
  return numbers;
}

}  // namespace podium::library_test
