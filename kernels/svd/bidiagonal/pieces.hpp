// The three stages of the bidiagonal route. With M the scaled A, transposed if A is wide,
//   M = Q_left·B·Q_right^T   and   B = X_left·diag(s)·X_right^T,
// where each Q is a product of reflectors, B is real and upper bidiagonal, and each X is real and orthogonal.
// The stages' classes carve their buffers from a workspace when they are made.
#pragma once

#include <array>
#include <vector>

#include "kernels/gemm/gemm.hpp"
#include "kernels/svd/reflector.cuh"
#include "kernels/svd/svd.hpp"

namespace podium {

struct Scale;

template <class T>
MatrixView<T> take_matrix(Workspace& workspace, Index rows, Index cols) {
  const Index ld = round_up(cols, cols < 32 ? 4 : 32);
  return {workspace.take<T>(rows * ld), rows, cols, ld};
}

template <class T>
struct Reduction {
  Reduction(Index rows, Index cols, Workspace& workspace);

  /// Leaves the tails from which the reflectors were made: below the diagonal of `matrix` for the left ones,
  /// and above its superdiagonal for the right ones. It does nothing if the input was not finite.
  void run(const Scale* scale, StreamHandle stream) const;

  MatrixView<T> matrix;
  Reflector<T>* left;   ///< Their betas are the diagonal of B.
  Reflector<T>* right;  ///< Their betas are its superdiagonal. The last is the identity.
  MatrixView<T> mail;
  MatrixView<T> vectors;
};

template <class T>
struct Spectrum {
  Spectrum(Index order, bool has_vectors, Workspace& workspace);

  /// Writes s, a status of 0, and the columns of both X if it has vectors. Sets `failed` for a zero or
  /// overflowing norm, and else clears it.
  void run(const Reduction<T>& reduction, const Scale* scale, const Svd<T>& svd, int* failed,
           StreamHandle stream) const;

  /// The Golub-Kahan matrix of B has a zero diagonal, and B's entries in turn beside it.
  double* entries;  ///< Entry i couples rows i − 1 and i. The first and the last are 0.
  double* squares;  ///< Of those, with zeros in front up to a multiple of 8.
  double* unit;     ///< What they were divided by.
  double* values;
  std::array<MatrixView<double>, 2> pivots;  ///< Of elimination from the top and from the bottom.
  MatrixView<Real<T>> left;
  MatrixView<Real<T>> right;
};

/// Makes U or V^H from one Q and one X.
template <class T>
class Side {
 public:
  Side(const Svd<T>& svd, const Reduction<T>& reduction, const Spectrum<T>& spectrum, bool is_left,
       const SvdOptions& options, Workspace& workspace);

  /// Needs only the reduction.
  void prepare(StreamHandle stream) const;
  /// Needs the spectrum too. Sets `failed` if X is too far from orthogonal.
  void finish(int* failed, StreamHandle stream) const;

  /// The kernel of the largest product.
  [[nodiscard]] Route route() const;

 private:
  using R = Real<T>;

  [[nodiscard]] MatrixView<T> panel(MatrixView<T> vectors, Index first) const;
  [[nodiscard]] Gemm<T> panel_gram(Index first) const;
  [[nodiscard]] std::array<Gemm<T>, 2> panel_products(Index first) const;
  [[nodiscard]] std::array<Gemm<R>, 2> polishing_products(int step) const;
  template <class E>
  void multiply(const Gemm<E>& gemm, StreamHandle stream) const;

  MatrixView<const T> tails_;
  const Reflector<T>* reflectors_;
  bool is_left_;
  bool in_rows_;  ///< Whether the factor holds its vectors as rows, as V^H does.
  MatrixView<T> factor_;
  Index count_;   ///< Of its vectors.
  Index length_;  ///< Of each.
  GemmOptions options_;
  Index width_;  ///< Reflectors in a panel.
  std::array<MatrixView<R>, 2> x_;
  MatrixView<R> defect_;
  MatrixView<T> conjugates_;  ///< Row j is v_j, conjugated.
  MatrixView<T> weighted_;    ///< Row j is p_j, where a panel's product of reflectors is I − Σ p_j·v_j^H.
  MatrixView<T> grams_;
  MatrixView<T> projections_;
  std::byte* scratch_ = nullptr;
};

}  // namespace podium
