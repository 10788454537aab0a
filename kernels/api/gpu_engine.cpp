// The Engine that runs Podium's kernels on the current card. It launches the benchmark's plans, but not as
// graphs: while one was recorded, any other thread of the caller's that waited for the card would get an
// error.
#include <mutex>
#include <utility>

#include "harness/device/card.hpp"
#include "harness/device/relaxed_capture.hpp"
#include "harness/device/resources.hpp"
#include "kernels/api/context_state.hpp"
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

enum class Operation : std::uint8_t { gemm, lu, solve, svd, gram, batched_solve, batched_svd };

class GpuEngine final : public Engine, BatchSolvers {
 public:
  GpuEngine(StreamHandle stream, bool allow_emulation)
      : stream_(stream), allow_emulation_(allow_emulation), scratch_(stream) {}
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;

  /// After a failure too, nothing may go on writing to the host: the caller is free to reuse its memory.
  ~GpuEngine() override {
    if (touches_host_ && cudaStreamSynchronize(stream_) != cudaSuccess) cudaGetLastError();
  }

  bool holds(const Array& array) override { return array.is_aligned() && is_on_this_card(array.data); }

  void* allocate(std::size_t bytes) override { return scratch_.allocate(bytes); }

  void copy(const Array& from, const Array& to) override {
    if (to.count > 1) return copy_batch(from, to);
    if (!is_on_this_card(from.data) || !is_on_this_card(to.data)) touch_host();
    if (from.rows == 1 || (from.ld == from.cols && to.ld == to.cols)) {
      check(cudaMemcpyAsync(to.data, from.data, from.span_bytes(), cudaMemcpyDefault, stream_));
    } else {
      check(cudaMemcpy2DAsync(to.data, to.pitch_bytes(), from.data, from.pitch_bytes(), from.row_bytes(),
                              from.rows, cudaMemcpyDefault, stream_));
    }
  }

  void transpose(const Array& from, const Array& to, bool conjugate) override {
    with_type(BlasTypes{}, from.dtype, [&]<class T>() {
      copy_on_card(from.members<T>(), to.members<T>(), {true, conjugate}, stream_);
    });
  }

  void check_finite(const Pass& first, const Pass& second) override { sweep(first, second, 0); }

  void copy_if_all_is_well(const Array& from, const Array& to) override {
    if (holds(to) && info_ == nullptr) return sweep({.from = from, .to = to}, {}, listeners_.size());
    wait();
    copy(from, to);
  }

  void gemm(const Product& p) override {
    const PlanKey key = key_of(Operation::gemm, p.c.dtype, p.a, p.op_a, p.b, p.op_b, p.c, p.alpha.re,
                               p.alpha.im, p.beta.re, p.beta.im);
    with_type(FloatTypes{}, p.c.dtype, [&]<class T>() {
      run(key, [&](bool emulate) {
        return plan_batched_gemm<T>({p.as<T>(), p.c.count, {p.a.stride, p.b.stride, p.c.stride}},
                                    {.allow_emulation = emulate});
      });
    });
  }

  void lu(const Array& a, const Array& pivots, OnStatus then) override {
    std::int32_t* const info = new_info(std::move(then));
    with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      const Lu<T> factors{a.view<T>(), static_cast<std::int32_t*>(pivots.data), info};
      eliminate(key_of(Operation::lu, a.dtype, a, pivots, info), a.rows,
                [&](const EliminationOptions& options) { return plan_lu(factors, options); });
    });
  }

  void solve(const Array& a, const Array& b, OnStatus then) override {
    std::int32_t* const info = new_info(std::move(then));
    with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      const Solve<T> system{a.view<T>(), b.view<T>(), info};
      if (fits_one_block(system)) {
        const std::scoped_lock lock(launch_mutex);
        solve_in_one_block(system, stream_);
      } else {
        eliminate(key_of(Operation::solve, a.dtype, a, b, info), a.rows,
                  [&](const EliminationOptions& options) { return plan_elimination(system, options); });
      }
    });
  }

  void svd(const Decomposition& d, OnStatus then) override {
    if (try_gram(d)) return;
    std::int32_t* const info = new_info(std::move(then));
    with_type(BlasTypes{}, d.a.dtype, [&]<class T>() {
      run(key_of(Operation::svd, d.a.dtype, d.a, d.s, d.u, d.vh, info),
          [&](bool emulate) { return plan_best_svd(d.as<T>(info), {.allow_emulation = emulate}); });
    });
  }

  BatchSolvers* batches() override { return this; }

  std::vector<bool> solve(bool by_columns, const Array& a, const Array& b, const Array& x) override {
    const Index n = a.rows;
    const Array factors{a.dtype, allocate(x.count * n * n * size_of(a.dtype)), n, n, n, x.count, n * n};
    return successes(x.count, [&](std::int32_t* infos) {
      with_type(BlasTypes{}, a.dtype, [&]<class T>() {
        copy_on_card(a.members<T>(), factors.members<T>(), {by_columns}, stream_);
        copy_on_card(b.members<T>(), x.members<T>(), {by_columns}, stream_);
        run(key_of(Operation::batched_solve, a.dtype, factors, x, infos), [&](bool emulate) {
          return plan_batched_solve<T>(
              {{factors.view<T>(), x.view<T>(), infos}, x.count, {factors.stride, x.stride, 1}}, emulate);
        });
        flag_not_finite(x.members<T>(), infos, stream_);
      });
    });
  }

  std::vector<bool> svd(const Decomposition& d) override {
    return successes(d.s.count, [&](std::int32_t* infos) {
      with_type(BlasTypes{}, d.a.dtype, [&]<class T>() {
        run(key_of(Operation::batched_svd, d.a.dtype, d.a, d.s, d.u, d.vh, infos), [&](bool emulate) {
          return plan_batched_svd<T>(
              {d.as<T>(infos), d.s.count, {d.a.stride, d.s.stride, d.u.stride, d.vh.stride, 1}},
              {.allow_emulation = emulate});
        });
      });
    });
  }

  void wait() override {
    if (info_ != nullptr) sweep({}, {}, 0);
    check(cudaStreamSynchronize(stream_));
    touches_host_ = false;
    for (; told_ < listeners_.size(); ++told_) listeners_[told_](statuses_->at(told_));
  }

  /// The memory goes back while the card still works.
  void finish() override {
    if (info_ != nullptr) sweep({}, {}, 0);
    scratch_.release();
    wait();
  }

 private:
  /// `enqueue` gets a status for each member.
  std::vector<bool> successes(Index count, const std::function<void(std::int32_t*)>& enqueue) {
    touch_host();
    std::vector<std::int32_t> infos(count);
    const Array on_card{DType::i32, allocate(count * sizeof(std::int32_t)), 1, count, count};
    enqueue(on_card.view<std::int32_t>().data);
    copy(on_card, {DType::i32, infos.data(), 1, count, count});
    wait();
    std::vector<bool> succeeded(infos.begin(), infos.end());
    succeeded.flip();
    return succeeded;
  }

  bool try_gram(const Decomposition& d) {
    return with_type(BlasTypes{}, d.a.dtype, [&]<class T>() {
      if constexpr (std::is_same_v<Real<T>, float>) {
        const auto attempt = [&](std::int32_t* info) {
          run(key_of(Operation::gram, d.a.dtype, d.a, d.s, d.u, d.vh, info),
              [&](bool /*emulate*/) { return plan_gram_attempt(d.as<T>(info)); });
        };
        if (prefers_gram(d.as<T>(nullptr))) return bool{successes(1, attempt).front()};
      }
      return false;
    });
  }

  /// In as few copies as the layouts allow.
  void copy_batch(const Array& from, const Array& to) {
    const auto are_both = [&](const auto& is) { return is(from) && is(to); };
    if (are_both([](const Array& x) { return x.stride == x.rows * x.ld; })) {
      const auto stacked = [](const Array& x) {
        return Array{x.dtype, x.data, x.count * x.rows, x.cols, x.ld};
      };
      return copy(stacked(from), stacked(to));
    }
    if (to.count <= to.rows || !are_both([](const Array& x) {
          return x.stride >= x.cols && x.stride * size_of(x.dtype) <= INT32_MAX;
        })) {
      for (Index member = 0; member < to.count; ++member) copy(from[member], to[member]);
      return;
    }
    for (Index row = 0; row < to.rows; ++row) {
      const auto of_all = [row](const Array& x) {
        return Array{x.dtype, static_cast<std::byte*>(x.data) + row * x.pitch_bytes(), x.count, x.cols,
                     x.stride};
      };
      copy(of_all(from), of_all(to));
    }
  }

  bool is_on_this_card(const void* pointer) {
    if (scratch_.owns(pointer) || std::ranges::count(on_card_, pointer) > 0) return true;
    int device = 0;
    cudaPointerAttributes attributes{};
    check(cudaGetDevice(&device));
    check(cudaPointerGetAttributes(&attributes, pointer));
    const bool found = attributes.type == cudaMemoryTypeManaged ||
                       (attributes.type == cudaMemoryTypeDevice && attributes.device == device);
    if (found) on_card_.push_back(pointer);
    return found;
  }

  /// The call will then have to wait, which would spoil a capture.
  void touch_host() {
    if (touches_host_) return;
    cudaStreamCaptureStatus capture{};
    check(cudaStreamIsCapturing(stream_, &capture));
    if (capture != cudaStreamCaptureStatusNone) {
      throw Failure(PODIUM_INVALID_ARGUMENT,
                    "the stream is being captured, and a graph takes only podium_gemm on memory that the "
                    "card has by now");
    }
    touches_host_ = true;
  }

  /// It lies on the host, where a kernel can set it.
  std::int32_t* new_status(OnStatus then) {
    touch_host();
    if (!statuses_) statuses_ = borrow_statuses();
    listeners_.push_back(std::move(then));
    return &statuses_->at(listeners_.size() - 1);
  }

  /// A solver's status lies on the card, until the next sweep passes it on.
  std::int32_t* new_info(OnStatus then) {
    info_copy_ = new_status(std::move(then));
    return info_ = static_cast<std::int32_t*>(allocate(sizeof(std::int32_t)));
  }

  /// It is left undone if one of the first `vetoes` statuses is not zero.
  void sweep(const Pass& first, const Pass& second, std::size_t vetoes) {
    const DType dtype = first.from.dtype;
    const Index parts = is_complex_dtype(dtype) ? 2 : 1;
    const auto enqueue = [&]<class R>() {
      const auto pass_of = [&](const Pass& pass) -> typename Sweep<R>::Pass {
        const auto reals = [&](const Array& x) {
          return MatrixView<R>{static_cast<R*>(x.data), x.rows, parts * x.cols, parts * x.ld};
        };
        const auto complain = [complaint = pass.complaint](std::int32_t found) {
          if (found != 0) throw Failure(PODIUM_NOT_FINITE, complaint);
        };
        return {reals(pass.from), reals(pass.to), pass.complaint != nullptr ? new_status(complain) : nullptr};
      };
      const bool follows_kernel = info_ != nullptr || vetoes > 0;
      sweep_on_card<R>({.passes = {pass_of(first), pass_of(second)},
                        .vetoes = statuses_->data(),
                        .veto_count = static_cast<int>(vetoes),
                        .status = std::exchange(info_, nullptr),
                        .status_copy = info_copy_,
                        .follows_kernel = follows_kernel},
                       stream_);
    };
    size_of(dtype) == parts * sizeof(float) ? enqueue.template operator()<float>()
                                            : enqueue.template operator()<double>();
  }

  template <class... Parts>
  [[nodiscard]] PlanKey key_of(const Parts&... parts) const {
    return make_key(allow_emulation_, parts...);
  }

  /// Emulation needs much workspace, so without room for it the native kernels run.
  void run(const PlanKey& key, const std::function<Plan(bool)>& make_plan) {
    const std::scoped_lock lock(launch_mutex);
    PlanCache& plans = cached_plans();
    const Plan* plan = plans.find(key);
    if (plan == nullptr) plan = &plans.add(key, make_plan(allow_emulation_));
    Plan native;
    void* workspace = nullptr;
    try {
      workspace = allocate(plan->workspace_bytes);
    } catch (const OutOfMemory&) {
      plan = &(native = make_plan(false));
      workspace = allocate(plan->workspace_bytes);
    }
    plan->run(Workspace(workspace), stream_);
  }

  /// Only a matrix beyond L2 has updates to put off, and those need a stream of high priority beside them.
  void eliminate(const PlanKey& key, Index n,
                 const std::function<Plan(const EliminationOptions&)>& make_plan) {
    const bool look_ahead = card().arch == 90 && n > 1024;
    run(key, [&](bool emulate) {
      Plan plan = make_plan({.allow_emulation = emulate, .look_ahead = look_ahead, .launched_singly = true});
      return look_ahead ? with_high_priority(std::move(plan)) : plan;
    });
  }

  static Plan with_high_priority(Plan plan) {
    int highest_priority = 0;
    check(cudaDeviceGetStreamPriorityRange(nullptr, &highest_priority));
    const std::shared_ptr<CUstream_st> urgent = make_stream(highest_priority);
    const std::shared_ptr<CUevent_st> event = make_event(cudaEventDisableTiming);
    plan.run = [work = std::move(plan.run), urgent, event](Workspace workspace, StreamHandle stream) {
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

  RelaxedCapture relaxed_;
  StreamHandle stream_;
  bool allow_emulation_;
  bool touches_host_ = false;  ///< Whether work on other memory than this card's may be under way.
  Scratch scratch_;
  std::vector<const void*> on_card_;
  BorrowedStatuses statuses_;
  std::int32_t* info_ = nullptr;
  std::int32_t* info_copy_ = nullptr;
  std::vector<OnStatus> listeners_;  ///< One for each status.
  std::size_t told_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(StreamHandle stream, bool allow_emulation) {
  return std::make_unique<GpuEngine>(stream, allow_emulation);
}

void release_gpu_memory() {
  Scratch::release_all();
  const std::scoped_lock lock(launch_mutex);
  cached_plans() = {};
}

}  // namespace podium::api
