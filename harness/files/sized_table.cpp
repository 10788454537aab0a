#include "harness/files/sized_table.hpp"

#include <fmt/format.h>

#include "harness/files/allocate.hpp"
#include "harness/files/number_reader.hpp"

namespace podium::files {
namespace {

/// Moves past `words` and the spaces after them, if they come next.
bool take(Scanner& text, std::string_view words) {
  text.skip_white_space();
  if (!text.rest().starts_with(words)) return false;
  text.seek(text.offset() + words.size());
  text.next_on_line();
  return true;
}

/// Moves to the number of rows. Diagonal, sparse and N-dimensional matrices have other types or keys.
bool take_preamble(Scanner& text) {
  const bool is_armadillo = take(text, "ARMA_MAT_TXT_");
  if (!is_armadillo && !take(text, octave_signature)) return false;
  text.take_line();
  if (is_armadillo) return text.next_token();
  if (!take(text, "# name:")) return false;
  text.take_line();
  if (!take(text, "# type:")) return false;
  for (const std::string_view kind : {"global ", "float ", "complex "}) take(text, kind);
  return take(text, "matrix") && take(text, "# rows:") &&
         text.rest().find("# name:") == std::string_view::npos;
}

}  // namespace

bool is_sized_table(Scanner text) { return take_preamble(text); }

Reading read_sized_table(Scanner text, std::uint64_t max_bytes, const ReadOptions& options) {
  take_preamble(text);
  Extent extent{.offset = text.offset()};
  extent.rows = text.take_count("the number of rows");
  const bool is_octave = take(text, "# columns:");
  extent.cols = text.take_count("the number of columns");
  check_extent(text, extent, max_bytes);
  if (const std::int64_t found = text.tokens_left(); found != extent.rows * extent.cols) {
    text.fail(extent.offset, fmt::format("the header promises {}x{} numbers, but the file holds {}",
                                         extent.rows, extent.cols, found));
  }
  NumberReader numbers(text, options);
  MatrixBuilder values(text, extent, max_bytes);
  while (text.next_token()) values.append(numbers.parse(text.take_token()));
  return {.matrix = std::move(values).to_matrix(extent.cols),
          .format = is_octave ? "Octave text" : "Armadillo text"};
}

}  // namespace podium::files
