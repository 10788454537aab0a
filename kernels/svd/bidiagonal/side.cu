// One factor of the SVD: Newton-Schulz steps make X orthogonal, and the reflectors are applied to it a panel
// at a time. Such a step mixes two vectors by about as much as they overlap, which is 2^-53 over the gap of
// their values, so it adds no more than rounding to the residual. Nearly all the work is in Podium's GEMM.
#include "kernels/common/transpose.cuh"
#include "kernels/svd/bidiagonal/pieces.hpp"
#include "kernels/svd/scale.cuh"

namespace podium {
namespace {

/// A step squares the defect, so these reach u from the largest defect that is accepted.
template <class R>
constexpr int polishing_steps = sizeof(R) == 4 ? 1 : 2;
constexpr float largest_defect = 0x1p-12F;

/// Up to here, packing for `split_f16` costs more than it saves.
constexpr Index largest_native_order = 1024;
constexpr int widest_panel = 256;
constexpr int weight_threads = 128;
constexpr int defect_threads = 256;

/// Element i of the vector of reflector j, by the indices of the reduced matrix.
template <class T>
struct ReflectorVectors {
  MatrixView<const T> tails;
  const Reflector<T>* reflectors;
  bool is_left;
  bool conjugated;

  __device__ T operator()(Index row, Index col) const {
    const Index j = is_left ? col : row;
    const Index past_head = is_left ? row - col : col - row - 1;
    if (past_head <= 0) return convert<T>(past_head == 0 ? 1.0F : 0.0F);
    const T x = reflectors[j].scale * tails(row, col);
    return conjugated ? conjugate(x) : x;
  }
};

/// X, and the identity beyond it.
template <class T>
struct Extended {
  MatrixView<const Real<T>> x;

  __device__ T operator()(Index i, Index j) const {
    return convert<T>(i < x.rows && j < x.cols ? x(i, j) : static_cast<Real<T>>(i == j));
  }
};

/// A warp takes so many adjacent elements of all the vectors of a panel.
template <class T>
constexpr int weight_elements = std::min<int>(4, 32 / sizeof(T));

/// Replaces each v_j by p_j = tau_j·(v_j − Σ p_i·v_i^H·v_j), summed over the earlier i of its panel. A lane
/// holds every 32nd vector.
template <class T>
__global__ void __launch_bounds__(weight_threads)
    weights_kernel(MatrixView<T> vectors, MatrixView<const T> grams, const Reflector<T>* reflectors) {
  constexpr int each = widest_panel / 32;
  constexpr int elements = weight_elements<T>;
  const Index warps_across = ceil_div(vectors.cols, elements);
  const Index first = grid_warp() / warps_across * grams.cols;
  const Index left = grid_warp() % warps_across * elements;
  if (first >= vectors.rows || left < first) return;
  const int width = static_cast<int>(min(grams.cols, vectors.rows - first));
  const int lane = lane_index();
  const auto inside = [&](int q, int e) { return 32 * q + lane < width && left + e < vectors.cols; };

  T sums[each][elements];
#pragma unroll
  for (int q = 0; q < each; ++q) {
#pragma unroll
    for (int e = 0; e < elements; ++e)
      sums[q][e] = inside(q, e) ? vectors(first + 32 * q + lane, left + e) : T{};
  }
#pragma unroll
  for (int stage = 0; stage < each; ++stage) {
    if (32 * stage >= width) break;
    const T tau = inside(stage, 0) ? reflectors[first + 32 * stage + lane].tau : T{};
#pragma unroll 4
    for (int turn = 0; turn < 32; ++turn) {
      const int i = 32 * stage + turn;
      T p[elements];
#pragma unroll
      for (int e = 0; e < elements; ++e) p[e] = -from_lane(tau * sums[stage][e], turn);
#pragma unroll
      for (int q = stage; q < each; ++q) {
        const int j = 32 * q + lane;
        const T overlap = j > i && j < width ? grams(first + i, j) : T{};
#pragma unroll
        for (int e = 0; e < elements; ++e) sums[q][e] = multiply_add(p[e], overlap, sums[q][e]);
      }
    }
#pragma unroll
    for (int e = 0; e < elements; ++e) {
      if (inside(stage, e)) vectors(first + 32 * stage + lane, left + e) = tau * sums[stage][e];
    }
  }
}

/// Turns X^T·X into X^T·X − I, holds its largest row sum to the limit, and copies X.
template <class R>
__global__ void defect_kernel(MatrixView<R> defect, MatrixView<const R> x, MatrixView<R> copy, int* failed) {
  const Index i = grid_warp();
  if (i >= defect.rows) return;
  R sum = 0;
#pragma unroll 4
  for (Index j = lane_index(); j < defect.cols; j += 32) {
    sum += std::fabs(defect(i, j) - static_cast<R>(i == j));
    copy(i, j) = x(i, j);
  }
  if (lane_index() == i % 32) defect(i, i) -= 1;
  if (!(warp_sum(sum) <= largest_defect)) *failed = 1;
}

}  // namespace

template <class T>
Side<T>::Side(const Svd<T>& svd, const Reduction<T>& reduction, const Spectrum<T>& spectrum, bool is_left,
              const SvdOptions& options, Workspace& workspace)
    : tails_(reduction.matrix),
      reflectors_(is_left ? reduction.left : reduction.right),
      is_left_(is_left),
      in_rows_(is_left == (svd.m() < svd.n())),
      factor_(in_rows_ ? svd.vh : svd.u),
      count_(in_rows_ ? factor_.rows : factor_.cols),
      length_(in_rows_ ? factor_.cols : factor_.rows),
      options_{.allow_emulation = options.allow_emulation && count_ > largest_native_order, .normwise = true},
      width_(svd.shorter() > 512 ? widest_panel : widest_panel / 2),
      x_{is_left ? spectrum.left : spectrum.right, take_matrix<R>(workspace, svd.shorter(), svd.shorter())},
      defect_(take_matrix<R>(workspace, svd.shorter(), svd.shorter())),
      conjugates_(take_matrix<T>(workspace, svd.shorter(), length_)),
      weighted_(take_matrix<T>(workspace, svd.shorter(), length_)),
      grams_(take_matrix<T>(workspace, svd.shorter(), width_)),
      projections_(in_rows_ ? take_matrix<T>(workspace, count_, width_)
                            : take_matrix<T>(workspace, width_, count_)) {
  std::size_t bytes = 0;
  const auto allow_for = [&](const auto& gemm) {
    bytes = std::max(bytes, plan_best_gemm(gemm, options_).workspace_bytes);
  };
  for (const Gemm<R>& gemm : polishing_products(0)) allow_for(gemm);
  for (Index first = 0; first < weighted_.rows; first += width_) {
    allow_for(panel_gram(first));
    for (const Gemm<T>& gemm : panel_products(first)) allow_for(gemm);
  }
  scratch_ = workspace.take<std::byte>(static_cast<Index>(bytes));
}

template <class T>
MatrixView<T> Side<T>::panel(MatrixView<T> vectors, Index first) const {
  return vectors.block(first, first, std::min(width_, vectors.rows - first), vectors.cols - first);
}

template <class T>
Gemm<T> Side<T>::panel_gram(Index first) const {
  const MatrixView<T> v = panel(weighted_, first);
  return make_gemm<T>(panel(conjugates_, first), Op::none, v, Op::transpose,
                      grams_.block(first, 0, v.rows, v.rows));
}

template <class T>
std::array<Gemm<T>, 2> Side<T>::panel_products(Index first) const {
  const MatrixView<T> v = panel(conjugates_, first);
  const MatrixView<T> p = panel(weighted_, first);
  const T one = convert<T>(1.0);
  if (in_rows_) {
    const MatrixView<T> target = factor_.block(0, first, count_, length_ - first);
    const MatrixView<T> along = projections_.block(0, 0, count_, v.rows);
    return {make_gemm<T>(target, Op::none, v, Op::transpose, along),
            make_gemm<T>(along, Op::none, p, Op::none, target, -one, one)};
  }
  const MatrixView<T> target = factor_.block(first, 0, length_ - first, count_);
  const MatrixView<T> along = projections_.block(0, 0, v.rows, count_);
  return {make_gemm<T>(v, Op::none, target, Op::none, along),
          make_gemm<T>(p, Op::transpose, along, Op::none, target, -one, one)};
}

template <class T>
std::array<Gemm<Real<T>>, 2> Side<T>::polishing_products(int step) const {
  const MatrixView<R> x = x_.at(step % 2);
  return {make_gemm<R>(x, Op::transpose, x, Op::none, defect_),
          make_gemm<R>(x, Op::none, defect_, Op::none, x_.at(1 - step % 2), -0.5, 1)};
}

template <class T>
template <class E>
void Side<T>::multiply(const Gemm<E>& gemm, StreamHandle stream) const {
  plan_best_gemm(gemm, options_).run(Workspace(scratch_), stream);
}

template <class T>
void Side<T>::prepare(StreamHandle stream) const {
  fill(conjugates_, ReflectorVectors<T>{tails_, reflectors_, is_left_, true}, is_left_, stream);
  fill(weighted_, ReflectorVectors<T>{tails_, reflectors_, is_left_, false}, is_left_, stream);
  for (Index first = 0; first < weighted_.rows; first += width_) multiply(panel_gram(first), stream);
  const Index warps = ceil_div(weighted_.rows, width_) * ceil_div(weighted_.cols, weight_elements<T>);
  launch(weights_kernel<T>, {ceil_div(32 * warps, weight_threads), weight_threads, stream}, weighted_, grams_,
         reflectors_);
}

template <class T>
void Side<T>::finish(int* failed, StreamHandle stream) const {
  for (int step = 0; step < polishing_steps<R>; ++step) {
    const auto [overlaps, correction] = polishing_products(step);
    multiply(overlaps, stream);
    launch(defect_kernel<R>, {ceil_div(defect_.rows * 32, defect_threads), defect_threads, stream}, defect_,
           x_.at(step % 2), correction.c, failed);
    multiply(correction, stream);
  }
  fill(factor_, Extended<T>{x_.at(polishing_steps<R> % 2)}, in_rows_, stream);
  for (Index first = (weighted_.rows - 1) / width_ * width_; first >= 0; first -= width_) {
    for (const Gemm<T>& gemm : panel_products(first)) multiply(gemm, stream);
  }
}

template <class T>
Route Side<T>::route() const {
  Route most = plan_best_gemm(polishing_products(0)[0], options_).route;
  for (const Gemm<T>& gemm : panel_products(0)) {
    if (Route other = plan_best_gemm(gemm, options_).route; other.products >= most.products)
      most = std::move(other);
  }
  return most;
}

#define PODIUM_INSTANTIATE(T) template class Side<T>;
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
