// The Engine that runs Podium's kernels on the current card.
#include <mutex>

#include "harness/device/card.hpp"
#include "harness/device/resources.hpp"
#include "kernels/api/engine.hpp"
#include "kernels/api/scratch.hpp"
#include "kernels/api/staging_kernels.hpp"
#include "kernels/gemm/gemm.hpp"
#include "kernels/solve/lu/elimination.hpp"
#include "kernels/svd/svd.hpp"

namespace podium::api {
namespace {

/// Held while work is enqueued. A launch first sets its kernel's limits, which all threads share. The work of
/// several streams still overlaps on the card.
std::mutex launch_mutex;

class GpuEngine final : public Engine {
 public:
  GpuEngine(StreamHandle stream, bool allow_emulation)
      : stream_(stream), allow_emulation_(allow_emulation), scratch_(stream) {}
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;

  /// After a failure too, no copy may outlive the call: the caller is free to reuse its memory.
  ~GpuEngine() override {
    if (copying_ && cudaStreamSynchronize(stream_) != cudaSuccess) cudaGetLastError();
  }

  bool holds(const Array& array) override { return array.is_aligned() && is_on_this_card(array.data); }

  void* allocate(std::size_t bytes) override { return scratch_.allocate(bytes); }

  void copy(const Array& from, const Array& to) override {
    copying_ = copying_ || !is_on_this_card(from.data) || !is_on_this_card(to.data);
    if (from.rows == 1 || (from.ld == from.cols && to.ld == to.cols)) {
      check(cudaMemcpyAsync(to.data, from.data, from.span_bytes(), cudaMemcpyDefault, stream_));
    } else {
      check(cudaMemcpy2DAsync(to.data, to.pitch_bytes(), from.data, from.pitch_bytes(), from.row_bytes(),
                              from.rows, cudaMemcpyDefault, stream_));
    }
  }

  void transpose(const Array& from, const Array& to, bool conjugate) override {
    with_type(BlasTypes{}, from.dtype,
              [&]<class T>() { transpose_on_card(from.view<const T>(), to.view<T>(), conjugate, stream_); });
  }

  bool all_finite(const Array& array) override {
    std::int32_t* const found = new_status();
    with_type(BlasTypes{}, array.dtype,
              [&]<class T>() { find_not_finite(array.view<const T>(), found, stream_); });
    return read(found) == 0;
  }

  void gemm(const Product& product) override {
    with_type(FloatTypes{}, product.c.dtype, [&]<class T>() {
      run([&](bool emulate) { return plan_best_gemm(product.as<T>(), {.allow_emulation = emulate}); });
    });
  }

  std::int32_t lu(const Array& a, const Array& pivots) override {
    std::int32_t* const info = new_status();
    with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      const Lu<T> factors{a.view<T>(), static_cast<std::int32_t*>(pivots.data), info};
      eliminate(a.rows, [&](const EliminationOptions& options) { return plan_lu(factors, options); });
    });
    return read(info);
  }

  std::int32_t solve(const Array& a, const Array& b) override {
    std::int32_t* const info = new_status();
    with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      const Solve<T> system{a.view<T>(), b.view<T>(), info};
      if (fits_one_block(system)) {
        const std::scoped_lock lock(launch_mutex);
        solve_in_one_block(system, stream_);
      } else {
        eliminate(a.rows,
                  [&](const EliminationOptions& options) { return plan_elimination(system, options); });
      }
    });
    return read(info);
  }

  std::int32_t svd(const Decomposition& decomposition) override {
    std::int32_t* const info = new_status();
    with_type(BlasTypes{}, decomposition.a.dtype, [&]<class T>() {
      run([&](bool emulate) {
        return plan_best_svd(decomposition.as<T>(info), {.allow_emulation = emulate});
      });
    });
    return read(info);
  }

  void wait() override {
    copying_ = false;
    check(cudaStreamSynchronize(stream_));
  }

 private:
  static bool is_on_this_card(const void* pointer) {
    int device = 0;
    cudaPointerAttributes attributes{};
    check(cudaGetDevice(&device));
    check(cudaPointerGetAttributes(&attributes, pointer));
    return attributes.type == cudaMemoryTypeManaged ||
           (attributes.type == cudaMemoryTypeDevice && attributes.device == device);
  }

  std::int32_t* new_status() {
    void* const status = allocate(sizeof(std::int32_t));
    check(cudaMemsetAsync(status, 0, sizeof(std::int32_t), stream_));
    return static_cast<std::int32_t*>(status);
  }

  std::int32_t read(const std::int32_t* status) {
    std::int32_t value = 0;
    check(cudaMemcpyAsync(&value, status, sizeof value, cudaMemcpyDeviceToHost, stream_));
    wait();
    return value;
  }

  /// Emulation needs much workspace, so without room for it the native kernels run.
  void run(const std::function<Plan(bool)>& make_plan) {
    const std::scoped_lock lock(launch_mutex);
    Plan plan = make_plan(allow_emulation_);
    void* workspace = nullptr;
    try {
      workspace = allocate(plan.workspace_bytes);
    } catch (const OutOfMemory&) {
      plan = make_plan(false);
      workspace = allocate(plan.workspace_bytes);
    }
    plan.run(Workspace(workspace), stream_);
  }

  /// Looking ahead needs a stream of high priority, which pays for itself only on a large matrix.
  void eliminate(Index n, const std::function<Plan(const EliminationOptions&)>& make_plan) {
    const bool look_ahead = card().arch == 90 && n >= 2048;
    run([&](bool emulate) {
      Plan plan = make_plan({.allow_emulation = emulate, .look_ahead = look_ahead});
      return look_ahead ? with_high_priority(std::move(plan)) : plan;
    });
  }

  static Plan with_high_priority(Plan plan) {
    plan.run = [work = std::move(plan.run)](Workspace workspace, StreamHandle stream) {
      int highest_priority = 0;
      check(cudaDeviceGetStreamPriorityRange(nullptr, &highest_priority));
      const Stream urgent = make_stream(highest_priority);
      const Event event = make_event(cudaEventDisableTiming);
      check(cudaEventRecord(event.get(), stream));
      check(cudaStreamWaitEvent(urgent.get(), event.get()));
      try {
        work(workspace, urgent.get());
      } catch (...) {
        cudaDeviceSynchronize();  // The workspace is about to be freed.
        throw;
      }
      check(cudaEventRecord(event.get(), urgent.get()));
      check(cudaStreamWaitEvent(stream, event.get()));
    };
    return plan;
  }

  StreamHandle stream_;
  bool allow_emulation_;
  bool copying_ = false;  ///< Whether a copy to or from other memory than this card's may be under way.
  Scratch scratch_;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(StreamHandle stream, bool allow_emulation) {
  return std::make_unique<GpuEngine>(stream, allow_emulation);
}

}  // namespace podium::api
