// Move-only owners of device memory, streams, events and graphs.
#pragma once

#include <cstddef>
#include <memory>

#include "harness/device/check.hpp"

namespace podium {

template <auto destroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    destroy(handle);
  }
};

using Stream = std::unique_ptr<CUstream_st, Destroyer<cudaStreamDestroy>>;
using Event = std::unique_ptr<CUevent_st, Destroyer<cudaEventDestroy>>;

inline Stream make_stream(int priority = 0) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return Stream(stream);
}

inline Event make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

inline double elapsed_s(const Event& start, const Event& stop) {
  float milliseconds = 0;
  check(cudaEventSynchronize(stop.get()));
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
  return milliseconds * 1e-3;
}

class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t bytes) { reserve(bytes); }

  /// Growing loses the content.
  std::byte* reserve(std::size_t bytes) {
    if (data_ && bytes <= bytes_) return data();
    data_.reset();
    void* allocated = nullptr;
    if (cudaMalloc(&allocated, bytes) == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw OutOfMemory("the GPU has no room for " + std::to_string(bytes >> 20U) + " MiB more");
    }
    check(cudaGetLastError());
    data_.reset(static_cast<std::byte*>(allocated));
    bytes_ = bytes;
    return data();
  }

  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(data_.get());
  }

  [[nodiscard]] std::size_t bytes() const { return data_ ? bytes_ : 0; }

 private:
  std::unique_ptr<std::byte, Destroyer<cudaFree>> data_;
  std::size_t bytes_ = 0;
};

/// The shortest of a few timings of `work`, after one untimed run. For ceilings, not for rivals.
template <class Work>
double best_time_s(cudaStream_t stream, const Work& work) {
  const Event start = make_event();
  const Event stop = make_event();
  double best = 0;
  work();
  for (int repeat = 0; repeat < 5; ++repeat) {
    check(cudaEventRecord(start.get(), stream));
    work();
    check(cudaEventRecord(stop.get(), stream));
    const double seconds = elapsed_s(start, stop);
    if (repeat == 0 || seconds < best) best = seconds;
  }
  return best;
}

}  // namespace podium
