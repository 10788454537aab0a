// What a table might have meant otherwise, as far as that takes all its lines to tell.
#pragma once

#include "harness/files/cells.hpp"
#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/table_layout.hpp"

namespace podium::files {

/// What the lines held, as views of the text.
struct Sightings {
  void note(const Row& row, const TableLayout& layout);
  /// A row of data, by its offset and its label.
  void note_data(std::size_t offset, std::string_view name);

  std::string_view comment;  ///< The first that could be data.
  std::string_view total;    ///< The first label that names one.
  std::size_t last_row = 0;
};

/// Adds to the reading's warnings and flags. Fails where the other meaning is as likely.
void note_doubts(const Scanner& body, const TableLayout& layout, const Sightings& seen,
                 const ReadOptions& options, Reading& reading);

}  // namespace podium::files
