#include "harness/core/task.hpp"

#include <algorithm>
#include <utility>

namespace podium {

Layout::Layout(const std::vector<Operand>& unplaced, const Task& task) {
  constexpr std::size_t image_alignment = 4096;
  const auto guard = static_cast<std::size_t>(task.guard_bytes);
  for (const Operand& operand : unplaced) {
    const std::size_t element = size_of(operand.dtype);
    PlacedOperand placed{operand};
    placed.ld = std::max(operand.cols + (operand.tight ? 0 : task.padding), Index{1});
    placed.image_offset = bytes;
    placed.data_offset = round_up(guard, Workspace::alignment) + task.misalignment * element;
    const bool empty = operand.rows == 0 || operand.cols == 0;
    placed.data_bytes = empty ? 0 : ((operand.rows - 1) * placed.ld + operand.cols) * element;
    placed.image_bytes = std::max(placed.data_offset + placed.data_bytes + guard, element);
    bytes += round_up(placed.image_bytes, image_alignment);
    operands.push_back(std::move(placed));
  }
}

Operands::Operands(const Layout& layout, std::byte* block) : placed_(layout.operands) {
  for (const PlacedOperand& operand : placed_) images_.push_back(block + operand.image_offset);
}

Operands::Operands(const Layout& layout, std::vector<std::byte*> images)
    : placed_(layout.operands), images_(std::move(images)) {}

}  // namespace podium
