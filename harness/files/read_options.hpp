// What the user may say of a file where its content leaves doubt, and what the caller expects of it.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace podium {

enum class TextLayout : std::uint8_t { square, table };

/// A system is read as the matrix [A b].
enum class Expect : std::uint8_t { matrix, system, matrix_or_system };

/// An empty field is told from the content.
struct ReadOptions {
  std::optional<TextLayout> layout;
  std::optional<char> delimiter;  ///< A space stands for any white space.
  std::optional<char> decimal_mark;
  std::optional<bool> has_header;
  std::optional<std::int64_t> index_columns;
  std::int64_t skipped_lines = 0;

  Expect expect = Expect::matrix;
  /// The least size that is refused, and the type that it is too large for.
  double too_large = std::numeric_limits<double>::infinity();
  std::string_view type_name = "64 bits";
};

}  // namespace podium
