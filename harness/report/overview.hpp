// One or more runs, arranged as every report presents them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/report/measured_case.hpp"

namespace podium {

/// A view of runs, which must outlive it.
class Overview {
 public:
  std::vector<const Run*> runs;              ///< Oldest first.
  std::vector<MeasuredCase> cases;           ///< By run, then in the order of the records.
  std::vector<const MeasuredCase*> current;  ///< Those that no later run repeats.
  const MeasuredCase* lead = nullptr;        ///< The case that a report opens with; null if none was timed.

  explicit Overview(std::span<const Run> unsorted_runs);
  Overview(const Overview&) = delete;
  Overview& operator=(const Overview&) = delete;
  ~Overview() = default;

  /// Its labels, else its commit, else its time; numbered where there are several runs.
  [[nodiscard]] std::string run_name(std::size_t run_index) const;

  /// The indices of the runs that have a current case, or of all if none has any.
  [[nodiscard]] std::vector<std::size_t> current_runs() const;

 private:
  void link_relatives();
  void number_rivals();

  std::map<std::pair<std::size_t, Case>, std::vector<const MeasuredCase*>> shapes_, thread_counts_;
  std::map<Case, std::vector<const MeasuredCase*>> histories_;
  std::map<std::string, std::map<std::string, std::size_t>> numbers_;
};

/// The most telling of some cases, whatever its result: one with submissions, then a plain, large, square one
/// with many kinds of rival. Null if none was timed.
const MeasuredCase* most_telling(Cases cases);

/// The cases split by problem and type, in order of first appearance.
std::vector<std::vector<const MeasuredCase*>> split_by_type(Cases cases);

/// N, if all of the shape's dimensions are N.
std::optional<std::int64_t> square_size(std::string_view shape);

/// "4096" for a square shape, else the shape in full.
std::string size_label(std::string_view shape);

/// The GPU, else the CPU.
std::string machine_name(const Machine& machine);

/// The one of the two that the record ran on.
std::string device_name(const Record& record, const Machine& machine);

}  // namespace podium
