// Only the band moves, and it moves once. One core copies pageable memory at a small part of the bus's rate,
// so several threads, the couriers, each take strips through a pinned slot of their own. Meanwhile the
// calling thread squares the blocks that have arrived, and the couriers turn to fetching those that are
// finished.
#include "kernels/blocksquare/pipeline.hpp"

#include <atomic>
#include <future>
#include <utility>

#include "harness/base/parallel.hpp"
#include "harness/device/resources.hpp"
#include "kernels/blocksquare/schedule.hpp"

namespace podium {
namespace {

constexpr Index element_bytes = sizeof(double);

// Pinning costs about 0.4 ms a MiB, so larger or more slots lose more than they gain.
constexpr int most_couriers = 8;
constexpr Index strip_bytes = Index{256} << 10U;

using PinnedBuffer = std::unique_ptr<double, Destroyer<cudaFreeHost>>;

PinnedBuffer allocate_pinned(Index elements) {
  void* allocated = nullptr;
  check(cudaMallocHost(&allocated, elements * element_bytes));
  return PinnedBuffer(static_cast<double*>(allocated));
}

void enqueue_copy(MatrixView<double> to, MatrixView<const double> from, cudaStream_t stream) {
  check(cudaMemcpy2DAsync(to.data, to.ld * element_bytes, from.data, from.ld * element_bytes,
                          to.cols * element_bytes, to.rows, cudaMemcpyDefault, stream));
}

/// The card's memory: the band, and the block that is being squared, since a GEMM cannot work in place.
struct CardMemory {
  CardMemory(const Blocks& blocks, Workspace& space)
      : band(blocks.band(space.take<double>(blocks.band_elements()))),
        old{space.take<double>(blocks.m * round_up(blocks.m, 16)), blocks.m, blocks.m,
            round_up(blocks.m, 16)} {}

  [[nodiscard]] Gemm<double> squaring(MatrixView<double> block) const {
    return make_gemm<double>(old, Op::none, old, Op::none, block, blocksquare_scale);
  }

  MatrixView<double> band;
  MatrixView<double> old;
};

std::size_t card_bytes(const Blocks& blocks) {
  Workspace needed;
  CardMemory(blocks, needed);
  return needed.used_bytes();
}

/// What the calls of one plan share.
struct Setup {
  Setup(const BlockSquare& planned, GemmPlanner planner)
      : task(planned),
        plan_gemm(std::move(planner)),
        strips(cut_into_strips(task.blocks, strip_bytes / element_bytes)) {
    constexpr Index least_bytes_for_a_courier = Index{2} << 20U;
    constexpr int events = 32;
    Index bytes = 0;
    for (const Strip& strip : strips) {
      slot_elements = std::max(slot_elements, round_up(strip.rows * strip.cols, 32));
      bytes += strip.rows * strip.cols * element_bytes;
    }
    const Index most = std::clamp(usable_threads() - 1, 1, most_couriers);
    for (Index i = 0; i < std::min(ceil_div(bytes, least_bytes_for_a_courier), most); ++i)
      streams.push_back(make_stream());
    for (int i = 0; i < events; ++i) finished.push_back(make_event(cudaEventDisableTiming));
    check(cudaGetDevice(&device));
  }

  /// Blocks share events. One that was recorded again only makes a courier wait longer.
  [[nodiscard]] cudaEvent_t event_of(Index block) const { return finished[block % finished.size()].get(); }

  BlockSquare task;
  GemmPlanner plan_gemm;
  std::vector<Strip> strips;
  Index slot_elements = 1;
  std::vector<Stream> streams;  ///< One for each courier.
  std::vector<Event> finished;
  int device = 0;
};

/// One call.
class Pipeline {
 public:
  explicit Pipeline(const Setup& setup)
      : setup_(setup),
        blocks_(setup.task.blocks),
        buffer_(card_bytes(blocks_)),
        space_(buffer_.data()),
        card_(blocks_, space_),
        slots_(allocate_pinned(setup.slot_elements * std::ssize(setup.streams))),
        arrived_(setup.strips.size()) {}

  void run(Workspace workspace, cudaStream_t stream) {
    std::vector<std::future<void>> couriers;
    couriers.reserve(setup_.streams.size());
    stop_all_if_failing([&] {
      for (std::size_t i = 0; i < setup_.streams.size(); ++i) {
        couriers.push_back(
            std::async(std::launch::async, [this, i] { stop_all_if_failing([&] { carry(i); }); }));
      }
      square_blocks(workspace, stream);
    });
    for (std::future<void>& courier : couriers) courier.get();
  }

 private:
  template <class Work>
  void stop_all_if_failing(const Work& work) {
    try {
      work();
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

  /// False if another thread has failed.
  template <class Condition>
  [[nodiscard]] bool await(const Condition& condition) const {
    while (!failed_ && !condition()) std::this_thread::yield();
    return !failed_;
  }

  void carry(std::size_t courier) {
    check(cudaSetDevice(setup_.device));
    const std::vector<Strip>& strips = setup_.strips;
    auto* const stream = setup_.streams[courier].get();
    const auto slot_for = [&](const Strip& strip) {
      return MatrixView<double>{slots_.get() + courier * setup_.slot_elements, strip.rows, strip.cols,
                                strip.cols};
    };

    for (std::size_t i = next_up_++; i < strips.size() && !failed_; i = next_up_++) {
      copy_matrix(slot_for(strips[i]), strips[i].of(setup_.task.a));
      enqueue_copy(strips[i].of(card_.band), slot_for(strips[i]), stream);
      check(cudaStreamSynchronize(stream));
      arrived_[i] = true;
    }

    Index awaited = -1;
    for (std::size_t i = next_down_++; i < strips.size(); i = next_down_++) {
      const Index last = blocks_.last_at(strips[i].top);
      if (!await([&] { return finished_blocks_ > last; })) return;
      if (std::exchange(awaited, last) != last) check(cudaStreamWaitEvent(stream, setup_.event_of(last)));
      enqueue_copy(slot_for(strips[i]), strips[i].of(card_.band), stream);
      check(cudaStreamSynchronize(stream));
      copy_matrix(strips[i].of(setup_.task.a), slot_for(strips[i]));
    }
  }

  void square_blocks(Workspace workspace, cudaStream_t stream) {
    const std::vector<Strip>& strips = setup_.strips;
    std::size_t present = 0;
    in_wavefront_order(blocks_, setup_.task.sweeps, [&](Index number, Index sweep) {
      for (; present < strips.size() && blocks_.first_at(strips[present].top) <= number; ++present) {
        if (!await([&] { return arrived_[present].load(); })) return;
      }
      const MatrixView<double> block = blocks_.block(card_.band, number);
      enqueue_copy(card_.old, block, stream);
      setup_.plan_gemm(card_.squaring(block)).run(workspace, stream);
      if (sweep + 1 < setup_.task.sweeps) return;
      check(cudaEventRecord(setup_.event_of(number), stream));
      finished_blocks_ = number + 1;
    });
  }

  const Setup& setup_;
  const Blocks& blocks_;
  DeviceBuffer buffer_;
  Workspace space_;
  CardMemory card_;
  PinnedBuffer slots_;
  std::vector<std::atomic<bool>> arrived_;  ///< For each strip.
  std::atomic<std::size_t> next_up_ = 0;
  std::atomic<std::size_t> next_down_ = 0;
  std::atomic<Index> finished_blocks_ = 0;  ///< Those whose last squaring is enqueued.
  std::atomic<bool> failed_ = false;
};

}  // namespace

Plan plan_pipelined_blocksquare(const BlockSquare& task, const GemmPlanner& plan_gemm) {
  // The GEMM's route and workspace may depend on a block's alignment, which repeats within so many blocks.
  constexpr Index alignments = Workspace::alignment / element_bytes;
  const DeviceBuffer buffer(card_bytes(task.blocks));
  Workspace space(buffer.data());
  const CardMemory memory(task.blocks, space);
  Plan plan;
  for (Index number = std::min(task.blocks.count(), alignments); number-- > 0;) {
    const Plan gemm = plan_gemm(memory.squaring(task.blocks.block(memory.band, number)));
    plan.workspace_bytes = std::max(plan.workspace_bytes, gemm.workspace_bytes);
    plan.route = gemm.route;
  }
  plan.run = [setup = std::make_shared<const Setup>(task, plan_gemm)](
                 Workspace workspace, StreamHandle stream) { Pipeline(*setup).run(workspace, stream); };
  return plan;
}

}  // namespace podium
