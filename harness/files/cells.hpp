// The lines of a table as cells, and which delimiter parts them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "harness/files/number.hpp"
#include "harness/files/read_options.hpp"
#include "harness/files/scanner.hpp"

namespace podium::files {

/// The delimiter of a table whose cells are parted by any white space. Such a table has no empty cells.
inline constexpr char any_space = ' ';

using Cells = std::span<const std::string_view>;

struct Row {
  std::size_t offset = 0;               ///< Of the line.
  std::vector<std::string_view> cells;  ///< Views of the text, with their quotes but without white space.
  std::size_t lead = 0;                 ///< Empty cells before the first that is not.
  std::size_t width = 0;                ///< Cells up to the last that is not empty, kept or not.
  std::size_t extent = 0;               ///< All cells.
  std::string_view comment;             ///< With its mark.

  [[nodiscard]] std::string_view first() const { return cells.at(lead); }
  [[nodiscard]] Cells filled() const {
    return Cells(cells).first(std::min(width, cells.size())).subspan(lead);
  }
};

/// Takes the cell at the cursor, and stops at its delimiter or comment. Quotes and brackets shield those.
std::string_view take_cell(Scanner& text, char delimiter);

/// Enough cells of a row to tell what it is.
inline constexpr std::size_t sampled_cells = 64;

/// Takes a line, and keeps `most_cells` from its first that is not empty. False if there is none such.
bool take_row(Scanner& text, char delimiter, Row& row,
              std::size_t most_cells = std::numeric_limits<std::uint32_t>::max());

bool is_number(std::string_view cell);
/// A number, or what a spreadsheet shows for one that it failed to compute.
bool is_value(std::string_view cell);
/// A name or a date, and not a damaged number such as 1O, 5% or $3.
bool is_label(std::string_view cell);

/// The delimiter that makes rows of numbers of the most lines at the top.
char find_delimiter(const Scanner& text, const ReadOptions& options);

}  // namespace podium::files
