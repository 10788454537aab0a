// Memory that the parent and its workers both map. It is an anonymous file, so the size of /dev/shm is no
// limit.
#pragma once

#include <cstddef>

#include "harness/base/posix.hpp"

namespace podium {

class SharedMemory {
 public:
  /// New, empty memory.
  SharedMemory();
  /// Memory that the parent made.
  explicit SharedMemory(FileDescriptor file) : file_(std::move(file)) {}
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  /// Grows the memory, if need be. That moves it.
  void reserve(std::size_t bytes);
  /// Maps the first `bytes` of memory that the parent has grown. That moves it.
  void map(std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] int descriptor() const { return file_.get(); }

 private:
  FileDescriptor file_;
  std::byte* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace podium
