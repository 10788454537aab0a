// Batches of small SVDs by one-sided Jacobi in shared memory. A member gets a team of threads: a few lanes
// for each pair of rows that meets in a round of the tournament. Small teams share a block. The limit is the
// bandwidth of shared memory, through which every row passes in every round.
#include "kernels/common/tiles.cuh"
#include "kernels/svd/jacobi/rotation.cuh"
#include "kernels/svd/reflector.cuh"
#include "kernels/svd/svd.hpp"

namespace podium {
namespace {

constexpr int most_team_threads = 512;
constexpr int most_team_sweeps = 200;
/// A pair whose cosine is below so many u is left alone.
constexpr float idle_cosine_units = 3;
/// Vectors of each row that a lane keeps in registers, between summing and rotating them.
constexpr int most_kept = 4;

struct alignas(16) TeamState {
  Scale scale;
  int sweeps_needed;
  int known;  ///< Rows that are long enough to give a vector.
};

/// What is known of a row once all are orthogonal.
struct RowFacts {
  double value;
  double shrink;  ///< Rounding has changed the length of its rotations. This undoes that.
  int of_rank;    ///< The row that has the place which this one's index names.
};

/// A row is one of the scaled A, transposed if A is tall, beside one of the product of all rotations.
struct TeamShape {
  int shorter;
  int longer;
  int pairs;
  int lanes;  ///< For each pair: a power of two.
  int left;   ///< Vectors in a row's part of A.
  int used;   ///< Vectors in a row.
  int pitch;  ///< The same with padding.
  int teams;  ///< In a block.

  [[nodiscard]] PODIUM_HD int threads() const { return pairs * lanes; }
  [[nodiscard]] PODIUM_HD Index team_bytes() const {
    return sizeof(TeamState) + Index{2} * pairs * (pitch * Index{16} + sizeof(RowFacts));
  }
};

template <class T>
class JacobiTeam {
  using R = Real<T>;
  static constexpr int width = Vector<T>::size;

 public:
  /// Threads without a member keep the others company at the barriers.
  __device__ __forceinline__ JacobiTeam(const Batch<Svd<T>>& batch, const TeamShape& shape,
                                        unsigned char* shared)
      : shape_(shape), own_(static_cast<int>(threadIdx.x) % shape.threads()) {
    const int team = static_cast<int>(threadIdx.x) / shape.threads();
    const Index member = Index{blockIdx.x} * shape.teams + team;
    active_ = team < shape.teams && member < batch.count;
    svd_ = batch[active_ ? member : 0];
    state_ = reinterpret_cast<TeamState*>(shared + (active_ ? team : 0) * shape.team_bytes());
    rows_ = reinterpret_cast<Vector<T>*>(state_ + 1);
    facts_ = reinterpret_cast<RowFacts*>(rows_ + 2 * shape.pairs * shape.pitch);
  }

  __device__ __forceinline__ void load() {
    share(2 * shape_.pairs * shape_.pitch, [&](int v) { rows_[v] = {}; });
    share(1, [&](int) { *state_ = {.sweeps_needed = 1}; });
    __syncthreads();

    R largest = 0;
    share_matrix(svd_.a, [&](int i, int j) {
      const T x = svd_.a(i, j);
      largest = std::fmax(largest, largest_part(x));
      (tall() ? row(j)[i] : row(i)[j]) = x;
    });
    if (active_)
      atomicMax(&state_->scale.largest_bits, same_bits<unsigned long long>(static_cast<double>(largest)));
    __syncthreads();

    const int exponent = state_->scale.exponent();
    if (!state_->scale.finite()) status_ = info_not_finite;
    share_matrix(svd_.a, [&](int i, int j) {
      T& x = tall() ? row(j)[i] : row(i)[j];
      x = shifted(x, exponent);
    });
    share(has_vectors() ? shape_.shorter : 0, [&](int i) { rotations(i)[i] = convert<T>(1.0F); });
  }

  __device__ __forceinline__ void orthogonalise() {
    const R settled_units = std::fmax(8.0F, std::sqrt(static_cast<float>(shape_.longer)));
    const int table = own_ / shape_.lanes;
    const int lane = own_ % shape_.lanes;
#pragma unroll 1
    for (int sweep = 0;; ++sweep) {
      __syncthreads();
      if (sweep == most_team_sweeps && sweep < state_->sweeps_needed) status_ = info_not_converged;
      const bool works = active_ && status_ == 0 && sweep < state_->sweeps_needed;
      if (__syncthreads_or(works) == 0) break;
      const int left = works ? shape_.left : 0;
#pragma unroll 1
      for (int round = 0; round < 2 * shape_.pairs - 1; ++round) {
        const auto [first, second] = match_at(table, round, 2 * shape_.pairs);
        Vector<T>* const p = rows_ + first * shape_.pitch;
        Vector<T>* const q = rows_ + second * shape_.pitch;

        // The pair's lanes sum its Gram matrix, and each makes the rotation from it.
        R pp = 0;
        R qq = 0;
        T pq{};
        const auto add = [&](const Vector<T>& x, const Vector<T>& y) {
#pragma unroll
          for (int e = 0; e < width; ++e) {
            pp += squared(x.element[e]);
            qq += squared(y.element[e]);
            pq = multiply_add(x.element[e], conjugate(y.element[e]), pq);
          }
        };
        Vector<T> kept[most_kept][2];
#pragma unroll
        for (int i = 0; i < most_kept; ++i) {
          if (lane + i * shape_.lanes >= left) break;
          kept[i][0] = p[lane + i * shape_.lanes];
          kept[i][1] = q[lane + i * shape_.lanes];
          add(kept[i][0], kept[i][1]);
        }
#pragma unroll 1
        for (int v = lane + most_kept * shape_.lanes; v < left; v += shape_.lanes) add(p[v], q[v]);
        pp = across_pair(pp);
        qq = across_pair(qq);
        pq = across_pair(pq);
        if (is_oblique(pp, qq, pq, settled_units)) state_->sweeps_needed = sweep + 2;
        if (is_oblique(pp, qq, pq, idle_cosine_units)) {
          const Rotation<T> rotation = Rotation<T>::between(pp, qq, pq);
          const auto rotate = [&](int at, Vector<T> x, Vector<T> y) {
#pragma unroll
            for (int e = 0; e < width; ++e) rotation.apply(x.element[e], y.element[e]);
            p[at] = x;
            q[at] = y;
          };
          int v = lane;
#pragma unroll
          for (int i = 0; i < most_kept; ++i, v += shape_.lanes) {
            if (v >= left) break;
            rotate(v, kept[i][0], kept[i][1]);
          }
#pragma unroll 2
          for (; v < shape_.used; v += shape_.lanes) rotate(v, p[v], q[v]);
        }
        __syncthreads();
      }
    }
  }

  /// Finds the values and their order, and writes the vectors that the rows give.
  __device__ __forceinline__ void write() {
    const int count = status_ == 0 ? shape_.shorter : 0;
    share(count, [&](int i) {
      const double shrink = has_vectors() ? 1 / length(rotations(i), shape_.shorter) : 1;
      facts_[i] = {length(row(i), shape_.longer) * shrink, shrink};
    });
    __syncthreads();
    share(count, [&](int i) {
      const double value = facts_[i].value;
      int rank = 0;
      for (int j = 0; j < count; ++j)
        rank += facts_[j].value > value || (facts_[j].value == value && j < i) ? 1 : 0;
      facts_[rank].of_rank = i;
      if (value > 2 * negligible_length<T>) atomicAdd(&state_->known, 1);
    });
    __syncthreads();
    const auto value_at = [&](int rank) {
      return state_->scale.template undone<R>(facts_[facts_[rank].of_rank].value);
    };
    if (active_ && status_ == 0 && !std::isfinite(value_at(0))) status_ = info_not_finite;

    share(1, [&](int) { *svd_.info = status_; });
    share(shape_.shorter,
          [&](int rank) { svd_.s[rank] = status_ == 0 ? value_at(rank) : not_a_number<R>(); });
#pragma unroll 1
    for (int side = 0; side < 2; ++side) {
      const MatrixView<T> factor = side == 0 ? svd_.u : svd_.vh;
      const bool is_longer = tall() == (side == 0);
      share_matrix(factor, [&](int i, int j) {
        const int rank = side == 0 ? j : i;
        const int c = side == 0 ? i : j;
        if (status_ != 0) {
          factor(i, j) = not_a_number<T>();
        } else if (!is_longer || rank < state_->known) {
          const int from = facts_[rank].of_rank;
          const auto shrink = static_cast<R>(facts_[from].shrink);
          factor(i, j) = is_longer ? scaled(row(from)[c], shrink / static_cast<R>(facts_[from].value))
                                   : scaled(conjugate(rotations(from)[c]), shrink);
        }
      });
    }
  }

  /// Fills in the longer factor with what is orthogonal to the known rows, by a Householder factorisation of
  /// them. A thread takes a vector.
  __device__ __forceinline__ void complete() {
    const auto wanted = static_cast<int>(tall() ? svd_.u.cols : svd_.vh.rows);
    const bool needed = active_ && status_ == 0 && state_->known < wanted;
    if (__syncthreads_or(needed) == 0) return;
    const int known = needed ? state_->known : 0;
    const auto source = [&](int rank) { return row(facts_[rank].of_rank); };
#pragma unroll 1
    for (int j = 0; j + 1 < shape_.shorter; ++j) {
      share(known - j - 1, [&](int i) { reflect(source(j + 1 + i), 1, source(j), j, true); });
      __syncthreads();
    }
    share(needed ? wanted - known : 0, [&](int i) {
      T* const x = tall() ? &svd_.u(0, known + i) : &svd_.vh(known + i, 0);
      const Index stride = tall() ? svd_.u.ld : 1;
      for (int c = 0; c < shape_.longer; ++c) x[c * stride] = convert<T>(c == known + i ? 1.0F : 0.0F);
      for (int j = known - 1; j >= 0; --j) reflect(x, stride, source(j), j, false);
    });
  }

 private:
  [[nodiscard]] __device__ __forceinline__ bool tall() const { return svd_.m() > svd_.n(); }
  [[nodiscard]] __device__ __forceinline__ bool has_vectors() const { return shape_.used > shape_.left; }
  [[nodiscard]] __device__ __forceinline__ T* row(int i) const {
    return reinterpret_cast<T*>(rows_ + i * shape_.pitch);
  }
  [[nodiscard]] __device__ __forceinline__ T* rotations(int i) const { return row(i) + shape_.left * width; }

  template <class Step>
  __device__ __forceinline__ void share(int count, const Step& step) const {
#pragma unroll 1
    for (int i = own_; active_ && i < count; i += shape_.threads()) step(i);
  }

  template <class E, class Step>
  __device__ __forceinline__ void share_matrix(MatrixView<E> matrix, const Step& step) const {
    const auto cols = static_cast<unsigned>(matrix.cols);
    const unsigned count = active_ ? static_cast<unsigned>(matrix.rows) * cols : 0;
#pragma unroll 4
    for (unsigned e = own_; e < count; e += shape_.threads())
      step(static_cast<int>(e / cols), static_cast<int>(e % cols));
  }

  template <class S>
  __device__ __forceinline__ S across_pair(S x) const {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      if (distance < shape_.lanes) x = x + from_lane(x, lane_index() ^ distance);
    }
    return x;
  }

  static __device__ __forceinline__ double length(const T* x, int count) {
    double sum = 0;
    for (int c = 0; c < count; ++c) sum += squared(convert<Wide<T>>(x[c]));
    return sqrt(sum);
  }

  /// Applies to x the reflector that is made from `source`, both from element `first` on, or its adjoint.
  __device__ void reflect(T* x, Index stride, const T* source, int first, bool adjoint) const {
    double squares = 0;
    Wide<T> along{};
    for (int c = first + 1; c < shape_.longer; ++c) {
      const auto entry = convert<Wide<T>>(source[c]);
      squares += squared(entry);
      along = multiply_add(conjugate(entry), convert<Wide<T>>(x[c * stride]), along);
    }
    const Reflector<T> h = reflector_of(source[first], static_cast<R>(squares));
    const T amount =
        (adjoint ? conjugate(h.tau) : h.tau) * (x[first * stride] + conjugate(h.scale) * convert<T>(along));
    const T step = -(amount * h.scale);
    x[first * stride] = x[first * stride] - amount;
    for (int c = first + 1; c < shape_.longer; ++c)
      x[c * stride] = multiply_add(step, source[c], x[c * stride]);
  }

  const TeamShape& shape_;
  int own_;
  bool active_;
  Svd<T> svd_;
  TeamState* state_;
  Vector<T>* rows_;
  RowFacts* facts_;
  std::int32_t status_ = 0;
};

template <class T>
__global__ void __launch_bounds__(most_team_threads, sizeof(T) == 4 ? 2 : 1)
    teams_kernel(const __grid_constant__ Batch<Svd<T>> batch, const __grid_constant__ TeamShape shape) {
  extern __shared__ __align__(16) unsigned char shared[];
  JacobiTeam<T> team(batch, shape, shared);
  team.load();
  team.orthogonalise();
  team.write();
  team.complete();
}

/// Fewer lanes repeat less of a rotation's arithmetic, so take only as many as fill a multiprocessor.
template <class T>
TeamShape shape_for(const Batch<Svd<T>>& batch) {
  constexpr int enough_threads = 512;
  constexpr int least_block = 32;
  const auto shorter = static_cast<int>(batch.first.shorter());
  const auto longer = static_cast<int>(batch.first.longer());
  const int left = ceil_div(longer, Vector<T>::size);
  const int used = left + (batch.first.vh.rows > 0 ? ceil_div(shorter, Vector<T>::size) : 0);
  TeamShape shape{shorter, longer, ceil_div(shorter, 2), 1, left, used, used};
  const Index resident = std::clamp<Index>(static_cast<Index>(card().shared_bytes) / shape.team_bytes(), 1,
                                           ceil_div(batch.count, card().multiprocessors));
  while (shape.lanes < std::min(left / 2, 32) && resident * shape.threads() < enough_threads &&
         2 * shape.threads() <= most_team_threads)
    shape.lanes *= 2;
  // With an odd multiple of the lanes, neighbouring rows lie in different banks.
  if (shape.lanes < 8) shape.pitch = (ceil_div(used, shape.lanes) | 1) * shape.lanes;
  shape.teams = std::max<int>(std::min<Index>(least_block / shape.threads(), resident), 1);
  return shape;
}

}  // namespace

template <class T>
bool fits_teams(const Batch<Svd<T>>& batch) {
  constexpr Index longest = 1 << 14;
  if (batch.first.longer() > longest) return false;
  const TeamShape shape = shape_for(batch);
  return shape.threads() <= most_team_threads &&
         shape.teams * shape.team_bytes() <= static_cast<Index>(card().shared_bytes);
}

template <class T>
Plan plan_jacobi_in_teams(const Batch<Svd<T>>& batch) {
  const TeamShape shape = shape_for(batch);
  const auto run = [=](Workspace /*workspace*/, StreamHandle stream) {
    launch(teams_kernel<T>,
           {ceil_div(batch.count, shape.teams),
            static_cast<unsigned>(round_up(shape.teams * shape.threads(), 32)), stream,
            static_cast<std::size_t>(shape.teams * shape.team_bytes())},
           batch, shape);
  };
  return {.run = run,
          .route = {"jacobi, " + std::to_string(shape.threads()) + " threads a member", core_ceiling<T>}};
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PODIUM_INSTANTIATE(T)                     \
  template bool fits_teams(const Batch<Svd<T>>&); \
  template Plan plan_jacobi_in_teams(const Batch<Svd<T>>&);
// NOLINTEND(bugprone-macro-parentheses)
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
