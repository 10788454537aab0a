// A matrix for the C interface in any type, order and memory, and the arithmetic that tests compare it with.
#pragma once

#include <podium/podium.h>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace podium::library_test {

using Number = std::complex<double>;
using Numbers = std::vector<std::vector<Number>>;  ///< By rows.

/// Multiples of 1/8 in [-1, 1], which every type holds exactly.
Numbers random_numbers(podium_type type, std::int64_t rows, std::int64_t cols, int seed);
Numbers identity(std::size_t n);
Numbers applied(podium_op op, const Numbers& x);
Numbers product(const Numbers& x, const Numbers& y);
/// The largest difference between two elements. NaN counts as infinitely far.
double distance(const Numbers& x, const Numbers& y);

enum class Memory : std::uint8_t { host, misaligned_host, device, managed };

struct Storage {
  podium_type type = PODIUM_F64;
  podium_order order = PODIUM_ROW_MAJOR;
  Memory memory = Memory::host;
  std::int64_t padding = 3;
};

/// Bytes in that memory.
class Block {
 public:
  Block(const std::vector<std::byte>& content, Memory memory);

  [[nodiscard]] void* data() const { return data_.get(); }
  [[nodiscard]] std::vector<std::byte> content() const;

 private:
  std::shared_ptr<std::byte> data_;
  std::size_t bytes_;
  bool on_card_;
};

class TestMatrix {
 public:
  /// The padding is NaN.
  TestMatrix(const Storage& storage, const Numbers& numbers);
  /// All is NaN.
  TestMatrix(const Storage& storage, std::int64_t rows, std::int64_t cols);

  [[nodiscard]] void* data() const { return block_.data(); }
  [[nodiscard]] std::int64_t ld() const { return (by_rows() ? cols_ : rows_) + storage_.padding; }
  /// Fails the test if the padding has changed.
  [[nodiscard]] Numbers numbers() const;

 private:
  [[nodiscard]] bool by_rows() const { return storage_.order == PODIUM_ROW_MAJOR; }
  [[nodiscard]] std::vector<std::byte> encoded(const Numbers& numbers) const;

  Storage storage_;
  std::int64_t rows_;
  std::int64_t cols_;
  Block block_;
};

}  // namespace podium::library_test
