// Where the library computes: on the card or on OpenBLAS. An Engine serves one call, and knows only row-major
// matrices in its own memory. Checking and staging the caller's are written once, above it.
#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/api/podium.h"
#include "kernels/common/batch.hpp"

namespace podium::api {

struct Failure : std::runtime_error {
  Failure(podium_status code, const std::string& message) : std::runtime_error(message), status(code) {}

  podium_status status;
};

/// A row-major matrix whose type is known at run time, or that operand of all the members of a batch.
struct Array {
  DType dtype = DType::f32;
  void* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index ld = 0;
  Index count = 1;  ///< 1 also if the members share it.
  Index stride = 0;

  /// So many members, from `first` on.
  [[nodiscard]] Array slice(Index first, Index members = 1) const {
    if (count == 1) return *this;
    void* const start = static_cast<std::byte*>(data) + first * stride * size_of(dtype);
    return {dtype, start, rows, cols, ld, members, members > 1 ? stride : 0};
  }
  Array operator[](Index member) const { return slice(member); }

  template <class T>
  [[nodiscard]] MatrixView<T> view() const {
    return {static_cast<T*>(data), rows, cols, ld};
  }
  template <class T>
  [[nodiscard]] Members<T> members() const {
    return {view<T>(), count, stride};
  }
  [[nodiscard]] bool empty() const { return rows == 0 || cols == 0; }
  [[nodiscard]] std::size_t row_bytes() const { return cols * size_of(dtype); }
  [[nodiscard]] std::size_t pitch_bytes() const { return ld * size_of(dtype); }
  /// From the first element to the end of the last.
  [[nodiscard]] std::size_t span_bytes() const {
    return empty() ? 0 : (count - 1) * stride * size_of(dtype) + (rows - 1) * pitch_bytes() + row_bytes();
  }
  [[nodiscard]] bool is_aligned() const {
    return reinterpret_cast<std::uintptr_t>(data) % size_of(dtype) == 0;
  }
};

struct Product {
  Array a;
  Op op_a = Op::none;
  Array b;
  Op op_b = Op::none;
  Array c;
  Complex64 alpha;
  Complex64 beta;

  template <class T>
  [[nodiscard]] Gemm<T> as() const {
    return make_gemm<T>(a.view<const T>(), op_a, b.view<const T>(), op_b, c.view<T>(), convert<Sum<T>>(alpha),
                        convert<Sum<T>>(beta));
  }
};

struct Decomposition {
  Array a;
  Array s;
  Array u;
  Array vh;

  [[nodiscard]] Decomposition slice(Index first, Index members = 1) const {
    return {a.slice(first, members), s.slice(first, members), u.slice(first, members),
            vh.slice(first, members)};
  }

  template <class T>
  [[nodiscard]] Svd<T> as(std::int32_t* info) const {
    return {a.view<const T>(), s.view<Real<T>>().data, u.view<T>(), vh.view<T>(), info};
  }
};

/// Gets a status at once, or at the latest in the next `Engine::wait`, in the order of the work. It may
/// throw.
using OnStatus = std::function<void(std::int32_t)>;

/// A look at every element of `from`. NaN or Inf is a status, which throws a Failure with the complaint.
struct Pass {
  Array from;
  const char* complaint = nullptr;
  Array to;  ///< Gets a copy on the way, unless it is null.
};

/// An engine's ways with all members of a batch at once. It must hold the arrays. Each waits, and returns for
/// every member whether all went well. It does not say why not.
class BatchSolvers {
 public:
  virtual ~BatchSolvers() = default;

  /// Leaves A and B as they are. `x` is row-major, whatever those are.
  virtual std::vector<bool> solve(bool by_columns, const Array& a, const Array& b, const Array& x) = 0;
  virtual std::vector<bool> svd(const Decomposition& decomposition) = 0;
};

class Engine {
 public:
  virtual ~Engine() = default;

  /// Whether it can compute on the caller's array where that lies.
  virtual bool holds(const Array& array) = 0;
  /// Aligned as a Workspace. It lasts as long as the engine.
  virtual void* allocate(std::size_t bytes) = 0;
  /// Either side may be the caller's, wherever it lies.
  virtual void copy(const Array& from, const Array& to) = 0;

  virtual void transpose(const Array& from, const Array& to, bool conjugate) = 0;
  /// Makes both passes, whose arrays it must hold. The second may be empty.
  virtual void check_finite(const Pass& first, const Pass& second) = 0;
  /// As `copy`, but only if all statuses so far are zero.
  virtual void copy_if_all_is_well(const Array& from, const Array& to) = 0;

  virtual void gemm(const Product& product) = 0;
  // These two report Solve::info, and leave the factors or rubbish in `a`.
  virtual void lu(const Array& a, const Array& pivots, OnStatus then) = 0;
  virtual void solve(const Array& a, const Array& b, OnStatus then) = 0;
  /// Reports Svd::info.
  virtual void svd(const Decomposition& decomposition, OnStatus then) = 0;

  /// Unless this is null, `copy`, `transpose` and `gemm` take batches too.
  virtual BatchSolvers* batches() { return nullptr; }

  /// Returns when all results are there.
  virtual void wait() = 0;
  /// The same as a call's last step, after which its allocations are gone.
  virtual void finish() { wait(); }
};

std::unique_ptr<Engine> make_host_engine();

/// Needs a card that `missing_for_gpu` has passed.
std::unique_ptr<Engine> make_gpu_engine(StreamHandle stream, bool allow_emulation);
void release_gpu_memory();

}  // namespace podium::api
