// The guard's look at each element, and the repair of those that it doubts.
#pragma once

#include "kernels/gemm/guard/guard.hpp"
#include "kernels/gemm/planes/planes.hpp"

namespace podium {

/// A line's magnitudes times its gain, rounded down, are bytes. An element is safe if the product of its
/// lines' bytes reaches doubt_a·weight_b + weight_a·doubt_b.
struct LineWeight {
  static constexpr double largest_byte = 255.9;

  double gain;
  float doubt;
  float weight;
};

struct Position {
  int row;
  int col;
};

/// Arrays of lines hold A's and then B's.
struct GuardBuffers {
  GuardBuffers(Index m, Index n, Index k, bool surveys, Workspace& workspace);

  Guard* guard;
  double* inverse_norms;
  // The rest is for a survey.
  unsigned most_repairs = 0;  ///< Zero if there is none.
  LineWeight* weights = nullptr;
  std::array<FactorPlanes, 2> magnitudes{};
  ProductPlanes bounds{};
  Position* doubts = nullptr;  ///< `most_repairs` for each level.
};

/// What a survey costs an input that needs it.
template <class T>
double survey_clocks(const Gemm<T>& gemm, const RatedCard& card);

/// By default a product gets a survey if that costs little: any input its empty launches, beside the
/// emulation; and one that goes native after all its whole work, beside the native kernel.
template <class T>
bool takes_survey(const Gemm<T>& gemm, const GemmOptions& options, const RatedCard& card,
                  double emulated_clocks, double native_clocks);

// These must follow a kernel, and return at once on the device unless the guard wants them.

template <class T>
void survey(const Gemm<T>& gemm, const GuardBuffers& buffers, const GuardRules& rules, bool by_wgmma,
            StreamHandle stream);

/// Adds to each doubted element of C what the rounding of its lines has cost it.
template <class T>
void repair(const Gemm<T>& gemm, const GuardBuffers& buffers, const GuardRules& rules, StreamHandle stream);

/// Waits for the card.
Guard read_guard(Workspace workspace);

}  // namespace podium
