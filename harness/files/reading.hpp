// A matrix as a reader understood it.
#pragma once

#include <string>
#include <vector>

#include "harness/core/matrix_file.hpp"

namespace podium {

struct Reading {
  FileMatrix matrix;
  std::string format;                 ///< As in "CSV with a header row".
  std::vector<std::string> left_out;  ///< As in "line 1".
  std::vector<std::string> warnings;  ///< Choices that were likely, but not sure.

  bool is_flat = false;                  ///< An array of one dimension, given as a column.
  bool has_decimal_commas = false;       ///< Some number had one.
  bool may_have_decimal_commas = false;  ///< Whole numbers between semicolons.
  bool may_be_one_column = false;        ///< Two columns that would also read as one with decimal commas.
  bool may_be_augmented = false;         ///< A system whose lines would also read as the rows of [A b].
};

}  // namespace podium
