#include "harness/base/stopwatch.hpp"
#include "harness/device/clock.hpp"
#include "harness/device/driver.hpp"
#include "harness/device/launch.cuh"

namespace podium {
namespace {

/// Holds its stream until the host opens the gate with this number.
__global__ void gate_kernel(volatile CardClock::Gate* gate, unsigned number) {
  const auto now_ns = [] {
    std::uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  const std::uint64_t deadline = now_ns() + static_cast<std::uint64_t>(gate_limit_s * 1e9);
  while (gate->opened < number && gate->expired == 0) {
    if (now_ns() > deadline) gate->expired = 1;
  }
}

/// Reads a zeroed buffer. Writing one would leave dirty lines, whose write-back the next kernel would pay
/// for.
__global__ void evict_kernel(uint4* buffer, Index count) {
  unsigned seen = 0;
  for (Index i = grid_thread(); i < count; i += grid_threads()) {
    const uint4 value = buffer[i];
    seen |= value.x | value.y | value.z | value.w;
  }
  if (seen != 0) buffer->x = seen;
}

struct ContextCalls {
  template <class Function>
  static Function* find(const char* name) {
    return driver_function<Function>(name, 12050);
  }

  CUresult (*current)(CUcontext*) = find<CUresult(CUcontext*)>("cuCtxGetCurrent");
  CUresult (*wait)(CUcontext, CUevent) = find<CUresult(CUcontext, CUevent)>("cuCtxWaitEvent");
  CUresult (*record)(CUcontext, CUevent) = find<CUresult(CUcontext, CUevent)>("cuCtxRecordEvent");
  CUresult (*make_current)(CUcontext) = find<CUresult(CUcontext)>("cuCtxSetCurrent");
  CUcontext context = [this] {
    CUcontext found = nullptr;
    return current != nullptr && current(&found) == CUDA_SUCCESS ? found : nullptr;
  }();
};

/// The first call must come before any submission's, which may make another context current.
const ContextCalls& driver() {
  static const ContextCalls calls;
  return calls;
}

/// The driver and the runtime give their errors the same numbers.
void check_driver(CUresult status) { check(static_cast<cudaError_t>(status)); }

}  // namespace

bool has_context_events() { return driver().wait != nullptr && driver().record != nullptr; }

CardClock::CardClock(cudaStream_t stream) : stream_(stream) {
  Gate* gate = nullptr;
  check(cudaHostAlloc(&gate, sizeof(Gate), cudaHostAllocMapped));
  gate_.reset(gate);
  driver();
}

Reply CardClock::time(const Timed& timed) {
  // A span must be enqueued well within the gate's limit, and within the depth of the launch queue.
  constexpr double longest_span_s = gate_limit_s / 4;
  const bool gated = timed.clock == Clock::gate;
  volatile Gate* const gate = gate_.get();
  gate->opened = 0;
  gate->expired = 0;
  if (timed.flush) prepare_eviction();

  Reply reply;
  std::size_t spans = 0;
  int span_calls = timed.before ? 1 : timed.calls;
  for (int left = timed.calls; left > 0; ++spans) {
    while (events_.size() < 2 * spans + 2) events_.push_back(make_event());
    if (gated) launch(gate_kernel, {1, 1, stream_}, gate, static_cast<unsigned>(spans + 1));
    stage(timed);
    start(timed, events_[2 * spans]);

    // The first span shows how many calls fit in one. Later ones may wait for room in the queue.
    const Stopwatch host;
    int calls = 0;
    for (; calls < std::min(span_calls, left); ++calls) {
      timed.call();
      if (gated && spans == 0 && host.elapsed_s() > longest_span_s) span_calls = calls + 1;
    }
    if (spans == 0) reply.host_s = host.elapsed_s() / calls;
    left -= calls;

    stop(timed, events_[2 * spans + 1]);
    if (left == 0 && timed.after) timed.after();
    gate->opened = spans + 1;
  }
  check(cudaDeviceSynchronize());
  check(cudaGetLastError());
  for (std::size_t span = 0; span < spans; ++span)
    reply.seconds += elapsed_s(events_[2 * span], events_[2 * span + 1]) / timed.calls;
  reply.gate_expired = gate->expired != 0;
  return reply;
}

/// A submission may have asked the stream to keep its operands in L2, which must not apply to these steps.
void CardClock::stage(const Timed& timed) {
  constexpr cudaStreamAttrID window = cudaStreamAttributeAccessPolicyWindow;
  cudaStreamAttrValue asked{};
  if (timed.flush && card().arch >= 80) check(cudaStreamGetAttribute(stream_, window, &asked));
  const bool has_window = asked.accessPolicyWindow.num_bytes > 0;
  const cudaStreamAttrValue none{};
  if (has_window) check(cudaStreamSetAttribute(stream_, window, &none));
  if (timed.before) timed.before();
  if (timed.flush) evict();
  if (has_window) check(cudaStreamSetAttribute(stream_, window, &asked));
}

void CardClock::start(const Timed& timed, const Event& event) const {
  const bool device_wide = timed.clock == Clock::device_wide;
  if (device_wide) check(cudaDeviceSynchronize());
  check(cudaEventRecord(event.get(), timed.on_default_stream ? cudaStreamLegacy : stream_));
  if (!device_wide && has_context_events()) check_driver(driver().wait(driver().context, event.get()));
}

void CardClock::stop(const Timed& timed, const Event& event) const {
  check_driver(driver().make_current(driver().context));
  const bool device_wide = timed.clock == Clock::device_wide;
  if (device_wide) check(cudaDeviceSynchronize());
  if (device_wide || !has_context_events()) {
    check(cudaEventRecord(event.get(), stream_));
  } else {
    check_driver(driver().record(driver().context, event.get()));
    check(cudaStreamWaitEvent(stream_, event.get()));
  }
}

void CardClock::prepare_eviction() {
  const std::size_t bytes = 4 * card().l2_bytes;
  if (eviction_.data() == nullptr) check(cudaMemsetAsync(eviction_.reserve(bytes), 0, bytes, stream_));
  // Persisting lines are released at once, not in the stream's order, and work under way could pin more.
  check(cudaDeviceSynchronize());
  if (card().arch >= 80) {
    cudaCtxResetPersistingL2Cache();  // It fails where no line can persist, as under MIG.
    cudaGetLastError();
  }
}

void CardClock::evict() {
  constexpr int threads = 256;
  const auto count = static_cast<Index>(eviction_.bytes() / sizeof(uint4));
  launch(evict_kernel, {blocks_to_stride(count, threads), threads, stream_}, eviction_.data<uint4>(), count);
}

}  // namespace podium
