// Writes and inspects operand images in host memory: poison, random content, users' files and guard bands.
#pragma once

#include <cstdint>
#include <span>

#include "harness/core/problem.hpp"

namespace podium {

/// Poisons the images and fills the inputs with uniform random numbers. Operand i takes stream i of the seed.
void fill_uniform(const Operands& operands, std::uint64_t seed);

/// Makes the inputs of a task: its pattern, or the user's files.
void fill_inputs(const Problem& problem, const Task& task, std::uint64_t seed,
                 std::span<const FileMatrix> files, const Operands& operands);

/// Throws UsageError, with the position, if an entry of `file` has no finite value in `dtype`.
void require_representable(const FileMatrix& file, DType dtype);

/// Finds writes to guard bands, to padding and to inputs, by comparing with the images as they were staged.
Finding find_stray_writes(const Operands& staged, const Operands& after);

/// memcpy on all processors.
void parallel_copy(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace podium
