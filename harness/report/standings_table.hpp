// The table of one case and the notes under it, for the terminal and for Markdown.
#pragma once

#include <string>
#include <vector>

#include "harness/report/rivals.hpp"
#include "harness/report/table.hpp"

namespace podium {

/// The entry's name, with a star if its arithmetic is emulated.
std::string marked_name(const Record& record);

Table standings_table(const Rivals& rivals);

/// How the times with transfers were found, in a few words. Empty if there are none.
std::string transfers_basis(const Rivals& rivals);

/// What the table's marks and columns mean.
std::vector<std::string> table_legend(const Rivals& rivals);

/// A reason, a warning or a note, said once for all the entries that share it.
struct Note {
  std::string subject;  ///< As in "naive, dmma skipped" or "warning for openblas".
  std::string text;     ///< Printable, on one line or more.
};

std::vector<Note> table_notes(const Rivals& rivals);

}  // namespace podium
