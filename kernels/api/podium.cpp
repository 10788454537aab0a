// The C interface: checks the arguments, opens an Engine, and turns exceptions into status codes.
#include "kernels/api/podium.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <optional>

#include "harness/base/error.hpp"
#include "kernels/api/fork_guard.hpp"
#include "kernels/api/operations.hpp"
#include "kernels/api/requirements.hpp"
#include "kernels/api/storage.hpp"

namespace podium::api {
namespace {

/// Setting it allocates nothing, so it cannot fail.
using Message = std::array<char, 512>;

void set(Message& message, const char* text) { std::snprintf(message.data(), message.size(), "%s", text); }

std::atomic<bool> emulation_allowed = true;
thread_local podium_status last_status = PODIUM_OK;
thread_local Message last_error{};

template <class Work>
podium_status guarded(const Work& work) noexcept {
  const auto end_with = [](podium_status status, const char* message) {
    set(last_error, message);
    return last_status = status;
  };
  try {
    const ForkGuard guard;
    work();
    return end_with(PODIUM_OK, "");
  } catch (const Failure& error) {
    return end_with(error.status, error.what());
  } catch (const Unsupported& error) {
    return end_with(PODIUM_UNSUPPORTED, error.what());
  } catch (const OutOfMemory& error) {
    return end_with(PODIUM_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return end_with(PODIUM_OUT_OF_MEMORY, "out of host memory");
  } catch (const std::exception& error) {
    return end_with(PODIUM_FAILED, error.what());
  }
}

bool has_gpu() { return missing_for_gpu(find_gpu_facts()).empty(); }

std::unique_ptr<Engine> open_engine(void* stream) {
  return has_gpu() ? make_gpu_engine(static_cast<StreamHandle>(stream), emulation_allowed)
                   : make_host_engine();
}

/// How many members an engine gets at once. That bounds its scratch memory.
Index members_at_once(Index count, std::initializer_list<Array> operands) {
  constexpr std::size_t most_bytes = std::size_t{1} << 29U;
  if (count < 2 || !has_gpu()) return 1;
  std::size_t bytes = 1;
  for (const Array& operand : operands) bytes += operand.rows * operand.row_bytes();
  return std::max<Index>(static_cast<Index>(most_bytes / bytes), 1);
}

/// Returns whether the work found room. Where a batch does not, its members may still fit one by one.
template <class Work>
bool unless_out_of_memory(const Work& work) {
  try {
    work();
    return true;
  } catch (const OutOfMemory&) {
    return false;
  }
}

/// `together(first, count)` says which of those members it has done. `alone(member)` does any other, or
/// throws. A member that fails for its numbers keeps no other from its result. The first such failure is the
/// call's.
template <class Together, class Alone>
void for_each_member(Index count, Index at_once, podium_status* statuses, const Together& together,
                     const Alone& alone) {
  require_host_pointer("statuses", statuses);
  std::optional<Failure> first;
  std::vector<bool> done;
  for (Index i = 0; i < count; ++i) {
    if (const Index members = std::min(at_once, count - i); i % at_once == 0) {
      done.clear();
      if (members > 1) unless_out_of_memory([&] { done = together(i, members); });
    }
    podium_status status = PODIUM_OK;
    try {
      if (done.empty() || !done[i % at_once]) alone(i);
    } catch (const Failure& error) {
      status = error.status;
      if (status != PODIUM_SINGULAR && status != PODIUM_NOT_FINITE && status != PODIUM_NO_CONVERGENCE) throw;
      if (!first)
        first.emplace(status, count > 1 ? fmt::format("member {}: {}", i, error.what()) : error.what());
    }
    if (statuses != nullptr) statuses[i] = status;
  }
  if (first) throw Failure(*first);
}

void fill_with_nan(float* data, Index rows, Index cols, Index parts) {
  if (data == nullptr || rows <= 0 || cols <= 0 || rows * cols > most_elements) return;
  std::fill_n(data, rows * cols * parts, std::numeric_limits<float>::quiet_NaN());
}

}  // namespace
}  // namespace podium::api

using namespace podium;
using namespace podium::api;

podium_status podium_gemm(podium_type type, podium_order order, podium_op op_a, podium_op op_b, int64_t m,
                          int64_t n, int64_t k, const void* alpha, const void* a, int64_t lda, const void* b,
                          int64_t ldb, const void* beta, void* c, int64_t ldc, void* stream) {
  return podium_gemm_batched(type, order, op_a, op_b, m, n, k, alpha, a, lda, 0, b, ldb, 0, beta, c, ldc, 0,
                             1, stream);
}

podium_status podium_gemm_batched(podium_type type, podium_order order, podium_op op_a, podium_op op_b,
                                  int64_t m, int64_t n, int64_t k, const void* alpha, const void* a,
                                  int64_t lda, int64_t stride_a, const void* b, int64_t ldb, int64_t stride_b,
                                  const void* beta, void* c, int64_t ldc, int64_t stride_c, int64_t count,
                                  void* stream) {
  return guarded([&] {
    const Storage storage(type, PODIUM_BF16, order, count);
    require_range("op_a", op_a, PODIUM_NO_TRANS, PODIUM_CONJ_TRANS);
    require_range("op_b", op_b, PODIUM_NO_TRANS, PODIUM_CONJ_TRANS);
    require_range("m", m, 0);
    require_range("n", n, 0);
    require_range("k", k, 0);
    const bool plain_a = op_a == PODIUM_NO_TRANS;
    const bool plain_b = op_b == PODIUM_NO_TRANS;
    Array left = storage.input("a", a, plain_a ? m : k, plain_a ? k : m, lda, stride_a);
    Array right = storage.input("b", b, plain_b ? k : n, plain_b ? n : k, ldb, stride_b);
    const Array results = storage.output("c", c, m, n, ldc, stride_c);
    const Complex64 scale = storage.scalar("alpha", alpha, 1);
    const Complex64 kept = storage.scalar("beta", beta, 0);
    if (results.empty()) return;

    // Read by rows, the memory of a column-major product is C^T = op(B^T)·op(A^T).
    if (storage.by_columns) {
      std::swap(left, right);
      std::swap(op_a, op_b);
    }
    const auto turn = [](podium_op op) { return op == PODIUM_NO_TRANS ? Op::none : Op::transpose; };
    const auto conjugates = [&](podium_op op) {
      return op == PODIUM_CONJ_TRANS && is_complex_dtype(storage.dtype);
    };
    const auto multiply_some = [&](Index first, Index members) {
      const Product product{left.slice(first, members),
                            turn(op_a),
                            right.slice(first, members),
                            turn(op_b),
                            results.slice(first, members),
                            scale,
                            kept};
      const std::unique_ptr<Engine> engine = open_engine(stream);
      const bool all_held = multiply(*engine, product, conjugates(op_a), conjugates(op_b));
      if ((stream == nullptr && first + members == count) || !all_held) engine->finish();
    };
    const Index at_once = members_at_once(count, {left, right, results});
    for (Index first = 0; first < count; first += at_once) {
      const Index members = std::min(at_once, count - first);
      if (members > 1 && unless_out_of_memory([&] { multiply_some(first, members); })) continue;
      for (Index i = first; i < first + members; ++i) multiply_some(i, 1);
    }
  });
}

podium_status podium_solve(podium_type type, podium_order order, int64_t n, int64_t nrhs, const void* a,
                           int64_t lda, void* b, int64_t ldb, void* stream) {
  return podium_solve_into(type, order, n, nrhs, a, lda, b, ldb, b, ldb, stream);
}

podium_status podium_solve_into(podium_type type, podium_order order, int64_t n, int64_t nrhs, const void* a,
                                int64_t lda, const void* b, int64_t ldb, void* x, int64_t ldx, void* stream) {
  return podium_solve_batched(type, order, n, nrhs, a, lda, 0, b, ldb, 0, x, ldx, 0, 1, nullptr, stream);
}

podium_status podium_solve_batched(podium_type type, podium_order order, int64_t n, int64_t nrhs,
                                   const void* a, int64_t lda, int64_t stride_a, const void* b, int64_t ldb,
                                   int64_t stride_b, void* x, int64_t ldx, int64_t stride_x, int64_t count,
                                   podium_status* statuses, void* stream) {
  return guarded([&] {
    const Storage storage(type, PODIUM_CF64, order, count);
    require_range("n", n, 0);
    require_range("nrhs", nrhs, 0);
    const Array matrices = storage.input("a", a, n, n, lda, stride_a);
    const Array sides = storage.input("b", b, n, nrhs, ldb, stride_b);
    const Array solutions = storage.output("x", x, n, nrhs, ldx, stride_x);
    for_each_member(
        count, sides.empty() ? 1 : members_at_once(count, {matrices, sides}), statuses,
        [&](Index first, Index members) {
          return solve_members(*open_engine(stream), storage.by_columns, matrices.slice(first, members),
                               sides.slice(first, members), solutions.slice(first, members));
        },
        [&](Index i) {
          if (!sides.empty())
            solve_system(*open_engine(stream), storage.by_columns, matrices[i], sides[i], solutions[i]);
        });
  });
}

podium_status podium_lu(podium_type type, podium_order order, int64_t n, void* a, int64_t lda,
                        int32_t* pivots, void* stream) {
  return guarded([&] {
    const Storage storage(type, PODIUM_CF64, order);
    require_range("n", n, 0);
    const Array matrix = storage.output("a", a, n, n, lda, 0);
    const Array exchanges = storage.output_vector("pivots", DType::i32, pivots, n, 0);
    if (n > 0) factorise(*open_engine(stream), storage.by_columns, matrix, exchanges);
  });
}

podium_status podium_svd(podium_type type, podium_order order, int64_t m, int64_t n, const void* a,
                         int64_t lda, void* s, void* u, int64_t ldu, void* vh, int64_t ldvh, void* stream) {
  return podium_svd_batched(type, order, PODIUM_VECTORS_FULL, m, n, a, lda, 0, s, 0, u, ldu, 0, vh, ldvh, 0,
                            1, nullptr, stream);
}

podium_status podium_svd_thin(podium_type type, podium_order order, int64_t m, int64_t n, const void* a,
                              int64_t lda, void* s, void* u, int64_t ldu, void* vh, int64_t ldvh,
                              void* stream) {
  return podium_svd_batched(type, order, PODIUM_VECTORS_THIN, m, n, a, lda, 0, s, 0, u, ldu, 0, vh, ldvh, 0,
                            1, nullptr, stream);
}

podium_status podium_svd_values(podium_type type, podium_order order, int64_t m, int64_t n, const void* a,
                                int64_t lda, void* s, void* stream) {
  return podium_svd_batched(type, order, PODIUM_VECTORS_NONE, m, n, a, lda, 0, s, 0, nullptr, 0, 0, nullptr,
                            0, 0, 1, nullptr, stream);
}

podium_status podium_svd_batched(podium_type type, podium_order order, podium_vectors vectors, int64_t m,
                                 int64_t n, const void* a, int64_t lda, int64_t stride_a, void* s,
                                 int64_t stride_s, void* u, int64_t ldu, int64_t stride_u, void* vh,
                                 int64_t ldvh, int64_t stride_vh, int64_t count, podium_status* statuses,
                                 void* stream) {
  return guarded([&] {
    const Storage storage(type, PODIUM_CF64, order, count);
    require_range("vectors", vectors, PODIUM_VECTORS_FULL, PODIUM_VECTORS_NONE);
    require_range("m", m, 0);
    require_range("n", n, 0);
    const Index k = std::min(m, n);
    const DType real = type == PODIUM_F32 || type == PODIUM_CF32 ? DType::f32 : DType::f64;
    const Array matrices = storage.input("a", a, m, n, lda, stride_a);
    const Array values = storage.output_vector("s", real, s, k, stride_s);
    Array left{.dtype = storage.dtype, .ld = 1};
    Array right = left;
    if (k > 0 && vectors != PODIUM_VECTORS_NONE) {
      const bool thin = vectors == PODIUM_VECTORS_THIN;
      left = storage.output("u", u, m, thin ? k : m, ldu, stride_u);
      right = storage.output("vh", vh, thin ? k : n, n, ldvh, stride_vh);
    }

    // Read by rows, the memory of a column-major SVD is A^T = (V^H)^T·diag(s)·U^T.
    if (storage.by_columns) std::swap(left, right);
    const Decomposition all{matrices, values, left, right};
    for_each_member(
        count, k == 0 ? 1 : members_at_once(count, {matrices, left, right}), statuses,
        [&](Index first, Index members) {
          return decompose_members(*open_engine(stream), all.slice(first, members));
        },
        [&](Index i) {
          if (k > 0) decompose(*open_engine(stream), all.slice(i));
        });
  });
}

podium_status podium_last_status() { return last_status; }

const char* podium_last_error() { return last_error.data(); }

podium_status podium_check_requirements() {
  return guarded([] {
    const std::string missing = missing_for_gpu(find_gpu_facts());
    if (!missing.empty()) throw Failure(PODIUM_NO_GPU, missing);
  });
}

podium_backend podium_get_backend() {
  try {
    const ForkGuard guard;
    return has_gpu() ? PODIUM_BACKEND_GPU : PODIUM_BACKEND_OPENBLAS;
  } catch (const std::exception&) {
    return PODIUM_BACKEND_OPENBLAS;
  }
}

const char* podium_describe_backend() {
  thread_local Message description{};
  try {
    const ForkGuard guard;
    set(description, describe_backend(find_gpu_facts()).c_str());
  } catch (const std::exception& error) {
    set(description, error.what());
  }
  return description.data();
}

const char* podium_version() { return PODIUM_VERSION; }

int podium_allow_emulation(int allowed) { return emulation_allowed.exchange(allowed != 0) ? 1 : 0; }

podium_status podium_release_memory() {
  return guarded([] {
    if (has_gpu()) release_gpu_memory();
  });
}

// NOLINTBEGIN(readability-identifier-naming): the wrapper's callers know these names.
void selfgemm(int M, int N, int K, float* A, float* B, float* C) {
  const podium_status status = podium_gemm(PODIUM_CF32, PODIUM_COL_MAJOR, PODIUM_NO_TRANS, PODIUM_NO_TRANS, M,
                                           N, K, nullptr, A, M, B, K, nullptr, C, M, nullptr);
  if (status != PODIUM_OK) fill_with_nan(C, M, N, 2);
}

void selfSVD(int M, int N, float* A, float* S, float* U, float* VT) {
  if (podium_svd(PODIUM_CF32, PODIUM_COL_MAJOR, M, N, A, M, S, U, M, VT, N, nullptr) == PODIUM_OK) return;
  fill_with_nan(S, std::min(M, N), 1, 1);
  fill_with_nan(U, M, M, 2);
  fill_with_nan(VT, N, N, 2);
}
// NOLINTEND(readability-identifier-naming)
