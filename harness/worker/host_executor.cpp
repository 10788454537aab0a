// Runs variants on the CPU. Its caches are left as they are, which can only favour the baselines.
#include <cstring>
#include <vector>

#include "harness/base/stopwatch.hpp"
#include "harness/core/staging.hpp"
#include "harness/worker/executor.hpp"

namespace podium {
namespace {

class HostExecutor final : public Executor {
 public:
  explicit HostExecutor(Executor* card) : card_(card) {}

  Reply inspect(Request::Verb /*verb*/) override { return {}; }
  void pin(std::span<std::byte> /*memory*/) override {}
  void unpin() override {}
  Operands allocate(const Layout& layout, std::byte* returned) override { return {layout, returned}; }
  std::byte* reserve_workspace(std::size_t bytes) override {
    return card_ != nullptr ? card_->reserve_workspace(bytes) : reserve(workspace_, bytes);
  }
  std::byte* reserve_spare(std::size_t bytes) override { return reserve(spare_, bytes); }
  void fill_uniform(const Operands& operands, std::uint64_t seed) override {
    podium::fill_uniform(operands, seed);
  }
  void fill_poison(std::byte* to, std::size_t bytes) override { std::memset(to, poison, bytes); }
  void fill_zero(const PlacedOperand& operand, std::byte* data) override {
    const std::size_t element = size_of(operand.dtype);
    for (Index row = 0; row < operand.rows; ++row)
      std::memset(data + row * operand.ld * element, 0, operand.cols * element);
  }
  void flush_cache() override {
    if (card_ != nullptr) card_->flush_cache();
  }
  void drain() override {
    if (card_ != nullptr) card_->drain();
  }
  [[nodiscard]] StreamHandle stream() const override { return card_ != nullptr ? card_->stream() : nullptr; }
  Executor& workspace_owner() override { return card_ != nullptr ? *card_ : *this; }

  void copy(std::byte* to, const std::byte* from, std::size_t bytes) override {
    if (to != from) parallel_copy(to, from, bytes);
  }

  Reply time(const Timed& timed) override {
    double total_s = 0;
    for (int call = 0; call < timed.calls; ++call) {
      if (timed.before) timed.before();
      if (timed.flush) flush_cache();
      drain();
      const Stopwatch clock;
      timed.call();
      drain();
      total_s += clock.elapsed_s();
    }
    return {.seconds = total_s / timed.calls};
  }

 private:
  struct alignas(Workspace::alignment) Block {
    std::byte bytes[Workspace::alignment];
  };

  static std::byte* reserve(std::vector<Block>& blocks, std::size_t bytes) {
    if (blocks.size() * sizeof(Block) < bytes) {
      blocks = {};
      blocks.resize(ceil_div(bytes, sizeof(Block)));
    }
    return reinterpret_cast<std::byte*>(blocks.data());
  }

  Executor* card_;
  std::vector<Block> workspace_;
  std::vector<Block> spare_;
};

}  // namespace

std::unique_ptr<Executor> make_host_executor(Executor* card) { return std::make_unique<HostExecutor>(card); }

}  // namespace podium
