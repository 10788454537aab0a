// One or more runs, arranged as every report presents them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/report/rivals.hpp"

namespace podium {

/// One case of one run.
struct Measured {
  Rivals rivals;
  const Run* run = nullptr;
  std::size_t run_index = 0;
  bool current = true;  ///< False if a later run on the same machine has all of its entries.
};

/// A view of runs, which must outlive it.
struct Overview {
  std::vector<const Run*> runs;  ///< Oldest first.
  std::vector<Measured> cases;   ///< By run, then in the order of the records.

  explicit Overview(std::span<const Run> unsorted_runs);

  [[nodiscard]] std::vector<const Measured*> current() const;

  /// The case that the report leads with, or null if nothing was timed.
  [[nodiscard]] const Measured* headline() const;

  /// Its labels, else its commit, else its time; numbered where there are several runs.
  [[nodiscard]] std::string run_name(std::size_t run_index) const;
};

/// The most telling of some cases, whatever its result: a plain, large, square one with many kinds of rival.
const Measured* most_telling(std::span<const Measured* const> cases);

/// The cases split by problem and type, in order of first appearance.
std::vector<std::vector<const Measured*>> split_by_type(std::span<const Measured* const> cases);

/// Whether two cases differ in nothing but their shape.
bool same_series(const Measured& one, const Measured& other);

/// N, if all of the shape's dimensions are N.
std::optional<std::int64_t> square_size(std::string_view shape);

/// The GPU, else the CPU.
std::string machine_name(const Machine& machine);

}  // namespace podium
