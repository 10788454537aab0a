// The Engine of a machine without a usable card.
#include <cstdlib>
#include <mutex>
#include <vector>

#include "kernels/api/engine.hpp"
#include "kernels/api/large_stack.hpp"
#include "kernels/api/requirements.hpp"
#include "reference/solve/extreme.hpp"
#include "reference/solve/lapack.hpp"
#include "reference/svd/lapack.hpp"

namespace podium::api {
namespace {

/// OpenBLAS uses all cores for one call, and ends the process if too many threads are inside it at once.
std::mutex openblas_mutex;

void require_host_memory(const Array& array) {
  if (!is_device_memory(array.data)) return;
  throw Failure(PODIUM_NO_GPU, "a matrix lies on the GPU, but " + missing_for_gpu(find_gpu_facts()));
}

/// OpenBLAS factorises a small matrix on one thread and little stack, and sooner than a thread starts.
void eliminate(Index n, const std::function<void()>& work) {
  constexpr Index largest_small = 64;
  return n <= largest_small ? work() : run_on_large_stack(work);
}

bool all_finite(const Array& array) {
  return with_type(BlasTypes{}, array.dtype, [&]<class T>() {
    const MatrixView<const T> matrix = array.view<const T>();
    for (Index i = 0; i < matrix.rows; ++i) {
      for (Index j = 0; j < matrix.cols; ++j) {
        const auto x = convert<Complex64>(matrix(i, j));
        if (!std::isfinite(x.re) || !std::isfinite(x.im)) return false;
      }
    }
    return true;
  });
}

class HostEngine final : public Engine {
 public:
  bool holds(const Array& array) override {
    require_host_memory(array);
    return array.is_aligned();
  }

  void* allocate(std::size_t bytes) override {
    Block block(std::aligned_alloc(Workspace::alignment, round_up(bytes + 1, Workspace::alignment)),
                std::free);
    if (!block) throw std::bad_alloc();
    return blocks_.emplace_back(std::move(block)).get();
  }

  void copy(const Array& from, const Array& to) override {
    require_host_memory(from);
    require_host_memory(to);
    for (Index i = 0; i < from.rows; ++i) {
      std::memcpy(static_cast<std::byte*>(to.data) + i * to.pitch_bytes(),
                  static_cast<const std::byte*>(from.data) + i * from.pitch_bytes(), from.row_bytes());
    }
  }

  void transpose(const Array& from, const Array& to, bool conjugate) override {
    with_type(BlasTypes{}, from.dtype, [&]<class T>() {
      const MatrixView<T> result = to.view<T>();
      podium::transpose(from.view<const T>(), result);
      if constexpr (is_complex<T>) {
        for (Index i = 0; conjugate && i < result.rows; ++i) {
          for (Index j = 0; j < result.cols; ++j) result(i, j).im = -result(i, j).im;
        }
      }
    });
  }

  void check_finite(const Pass& first, const Pass& second) override {
    for (const Pass& pass : {first, second}) {
      if (!all_finite(pass.from)) throw Failure(PODIUM_NOT_FINITE, pass.complaint);
      if (pass.to.data != nullptr) copy(pass.from, pass.to);
    }
  }

  void copy_if_all_is_well(const Array& from, const Array& to) override { copy(from, to); }

  void gemm(const Product& product) override {
    with_type(FloatTypes{}, product.c.dtype, [&]<class T>() { run(plan_openblas_gemm(product.as<T>())); });
  }

  void lu(const Array& a, const Array& pivots, OnStatus then) override {
    auto* const rows = static_cast<std::int32_t*>(pivots.data);
    const Array given = spare_copy(a);
    then(with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      transpose_in_place(a.view<T>());
      std::int32_t info = 0;
      eliminate(a.rows, [&] { info = lapack_getrf(a.view<T>().data, a.rows, a.ld, rows); });
      transpose_in_place(a.view<T>());
      for (Index i = 0; i < a.rows; ++i) --rows[i];
      if (stays_in_range<T>(given.view<T>(), {}, a.view<T>())) return info;
      return extended_lu<T>(given.view<T>(), a.view<T>(), rows);
    }));
  }

  void solve(const Array& a, const Array& b, OnStatus then) override {
    std::int32_t info = 0;
    const Array given_a = spare_copy(a);
    const Array given_b = spare_copy(b);
    with_type(BlasTypes{}, a.dtype, [&]<class T>() {
      const Solve<T> system{a.view<T>(), b.view<T>(), &info};
      Workspace needed;
      LapackBuffers<T>(system, needed);
      Workspace workspace(allocate(needed.used_bytes()));
      eliminate(a.rows, [&] { lapack_solve(system, {system, workspace}, /*transpose_first=*/true); });
      if (stays_in_range<T>(given_a.view<T>(), given_b.view<T>(), system.a)) return;
      info = extended_solve<T>(given_a.view<T>(), given_b.view<T>(), system.b);
      copy(given_a, a);  // OpenBLAS's factors may have overflowed, which no longer matters.
    });
    then(info);
  }

  void svd(const Decomposition& decomposition, OnStatus then) override {
    std::int32_t info = 0;
    Decomposition staged = decomposition;
    const bool reads_beyond = is_complex_dtype(staged.a.dtype) && !staged.u.empty();
    if (reads_beyond) {
      staged.u = with_spare_rows(staged.u);
      staged.vh = with_spare_rows(staged.vh);
    }
    with_type(BlasTypes{}, staged.a.dtype, [&]<class T>() { run(plan_host_svd(staged.as<T>(&info))); });
    if (reads_beyond) {
      copy(staged.u, decomposition.u);
      copy(staged.vh, decomposition.vh);
    }
    then(info);
  }

  void wait() override {}

 private:
  using Block = std::unique_ptr<void, void (*)(void*)>;

  /// OpenBLAS's complex gemv reads one stride past the end of a vector, where a caller's memory may end.
  Array with_spare_rows(const Array& like) {
    return {like.dtype, allocate((like.rows + 2) * like.row_bytes()), like.rows, like.cols, like.cols};
  }

  Array spare_copy(const Array& from) {
    const Array spare = with_spare_rows(from);
    copy(from, spare);
    return spare;
  }

  void run(const Plan& plan) { plan.run(Workspace(allocate(plan.workspace_bytes)), nullptr); }

  std::scoped_lock<std::mutex> lock_{openblas_mutex};
  std::vector<Block> blocks_;
};

}  // namespace

std::unique_ptr<Engine> make_host_engine() { return std::make_unique<HostEngine>(); }

}  // namespace podium::api
