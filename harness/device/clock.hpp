// The clock of all calls on the card. docs/measuring.md gives the sequence and its reasons.
#pragma once

#include <memory>
#include <vector>

#include "harness/device/resources.hpp"
#include "harness/worker/executor.hpp"

namespace podium {

/// Whether the driver has events that span all streams of a context, which came with CUDA 12.5.
bool has_context_events();

class CardClock {
 public:
  explicit CardClock(cudaStream_t stream);

  Reply time(const Timed& timed);
  /// Enqueues a flush of L2. No line may be persisting.
  void evict();
  /// Waits for the card, and releases its persisting L2 lines.
  void prepare_eviction();

  /// In host memory that the card can reach.
  struct Gate {
    unsigned opened;  ///< The gates up to this number are open.
    unsigned expired;
  };

 private:
  void stage(const Timed& timed);
  void start(const Timed& timed, const Event& event) const;
  void stop(const Timed& timed, const Event& event) const;

  cudaStream_t stream_;
  std::unique_ptr<Gate, Destroyer<cudaFreeHost>> gate_;
  std::vector<Event> events_;
  DeviceBuffer eviction_;
};

}  // namespace podium
