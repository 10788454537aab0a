// A stream of ordinary priority beside the one that a plan's work is given to.
#pragma once

#include "harness/core/variant.hpp"
#include "harness/device/resources.hpp"

namespace podium {

class SideStream {
 public:
  /// What it is given next waits for all that `main` has by now.
  StreamHandle fork_from(StreamHandle main) const {
    order(main, get());
    return get();
  }
  void join(StreamHandle main) const { order(get(), main); }
  [[nodiscard]] StreamHandle get() const { return stream_.get(); }

 private:
  void order(StreamHandle earlier, StreamHandle later) const {
    check(cudaEventRecord(event_.get(), earlier));
    check(cudaStreamWaitEvent(later, event_.get()));
  }

  Stream stream_ = make_stream();
  Event event_ = make_event(cudaEventDisableTiming);
};

}  // namespace podium
