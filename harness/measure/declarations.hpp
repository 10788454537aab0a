// What a submission's leading comment says that it assumes. docs/judge.md gives the syntax.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/problem.hpp"
#include "harness/measure/expression.hpp"

namespace podium {

/// Extents and operands go by their names in the entry point.
struct Declarations {
  std::map<std::string, Index> multiples;
  bool tight = false;
  Index alignment_bytes = 0;           ///< Of every row of every operand.
  std::set<std::string> reads;         ///< Outputs that are zeroed, on its clock, before each call.
  std::set<std::string> column_major;  ///< Operands that are transposed for it, off the clock.
  std::vector<std::string> text;       ///< The declarations as they were written, with macros worked out.

  /// Adds what follows "podium:" on a line. Throws UsageError.
  void add(std::string_view line, const Macros& macros = {});
  /// Adds those in the comments before the first line of code. Throws UsageError, with the line's number.
  void add_leading_comment(std::string_view source, const Macros& macros = {});
  /// Throws UsageError for a name that none of the problems' entry points has in that sense.
  void require_known_names(const std::vector<const Problem*>& problems) const;
};

/// The numbers of the lines that look like declarations, but come after the first line of code.
std::vector<int> late_declarations(std::string_view source);

/// The indices of the operands that the entry point calls by these names.
std::set<std::size_t> operands_named(const Problem& problem, const std::set<std::string>& names);

/// The operands at the problem's default size, for their types and roles.
std::vector<Operand> typical_operands(const Problem& problem, DType dtype);

/// The transposes with which built-in variants meet the same storage orders as the submission.
std::string matching_op(const Problem& problem, const Declarations& declarations);

}  // namespace podium
