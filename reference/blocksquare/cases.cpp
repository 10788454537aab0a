#include "reference/blocksquare/cases.hpp"

#include <cmath>

#include "harness/base/parallel.hpp"
#include "reference/blocksquare/sweep.hpp"

namespace podium {
namespace {

/// So far below overflow that no order of the operations reaches it.
constexpr double largest_entry = 1e100;
constexpr double lowering = 0.9;

bool stays_finite(const BlockSquare& task, double amplitude) {
  std::vector<double> band = copy_band(task);
  for (double& entry : band) entry *= amplitude;
  return sweep_with_blas({task.blocks.band(band.data()), task.blocks, task.sweeps},
                         [](Index /*number*/, MatrixView<const double> /*old*/, MatrixView<double> block) {
                           return largest_magnitude(block) <= largest_entry;
                         });
}

}  // namespace

std::vector<Task> blocksquare_cases() {
  const std::vector<Shape> shapes = {
      {1, 1, 0, 1},        // One element.
      {5, 1, 0, 3},        // The diagonal alone.
      {2, 2, 1, 2},        // One block that is the whole matrix.
      {9, 3, 0, 2},        // No overlap.
      {10, 3, 1, 2},       // A row and a column that no whole block reaches.
      {8, 4, 3, 1},        // The greatest overlap.
      {12, 2, 1, 9},       // Growth that makes the generator lower the entries.
      {31, 16, 0, 2},      // One short of a second block.
      {40, 12, 8, 2},      // Each block overlaps two that follow it.
      {64, 16, 8, 3},      // Neighbours' overlaps meet.
      {100, 33, 2, 4},     // Odd offsets, so that blocks are not aligned.
      {200, 8, 2, 3},      // Many blocks.
      {150, 65, 31, 6},    // More sweeps than blocks.
      {257, 100, 25, 2},   // Blocks that end inside a tile.
      {520, 129, 16, 3},   // One past a large tile.
      {1000, 256, 32, 2},  // Whole tiles.
  };
  std::vector<Task> cases;
  cases.reserve(shapes.size());
  for (const Shape& shape : shapes) {
    cases.push_back({.problem = "blocksquare",
                     .dtype = DType::f64,
                     .shape = shape,
                     .pattern = std::string(blocksquare_pattern)});
  }
  return cases;
}

void scale_blocksquare_input(const BlockSquare& task) {
  // A large block's spectral radius is then 9, just below the 10 at which it would neither grow nor shrink.
  double amplitude = 9 * std::sqrt(3 / static_cast<double>(task.blocks.m));
  while (!stays_finite(task, amplitude)) amplitude *= lowering;
  parallel_for(task.a.rows, task.a.cols, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      for (Index j = 0; j < task.a.cols; ++j) task.a(i, j) *= amplitude;
    }
  });
}

}  // namespace podium
