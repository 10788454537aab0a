// The order in which the band goes to the card, is squared and comes back. None of it needs a card.
#pragma once

#include <vector>

#include "reference/blocksquare/arguments.hpp"

namespace podium {

/// A rectangle of the band, which travels in one copy.
struct Strip {
  Index top = 0;
  Index rows = 0;
  Index left = 0;
  Index cols = 0;

  [[nodiscard]] MatrixView<double> of(MatrixView<double> matrix) const {
    return matrix.block(top, left, rows, cols);
  }
};

/// Covers the band from the top down. A strip has at most `most_elements`, or else one row.
inline std::vector<Strip> cut_into_strips(const Blocks& blocks, Index most_elements) {
  std::vector<Strip> strips;
  for (Index row = 0; row < blocks.extent(); ++row) {
    const Strip line{row, 1, blocks.begin_at(row), blocks.end_at(row) - blocks.begin_at(row)};
    const bool joins = !strips.empty() && strips.back().left == line.left &&
                       strips.back().cols == line.cols &&
                       (strips.back().rows + 1) * line.cols <= most_elements;
    if (joins) {
      ++strips.back().rows;
    } else {
      strips.push_back(line);
    }
  }
  return strips;
}

/// Calls square(block, sweep) in an order that has the result of sweep after sweep, but finishes the first
/// blocks before it needs the last. Each sweep trails the one before it by as many blocks as one overlaps.
template <class Square>
void in_wavefront_order(const Blocks& blocks, Index sweeps, const Square& square) {
  const Index lag = (blocks.m - 1) / blocks.step();
  for (Index front = 0; front < blocks.count() + (sweeps - 1) * lag; ++front) {
    const Index first = front < blocks.count() ? 0 : (front - blocks.count()) / lag + 1;
    for (Index sweep = first; sweep < sweeps && sweep * lag <= front; ++sweep)
      square(front - sweep * lag, sweep);
  }
}

}  // namespace podium
