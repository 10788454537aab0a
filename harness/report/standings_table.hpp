// The table of one case and the notes under it, for the terminal and for Markdown.
#pragma once

#include <string>
#include <vector>

#include "harness/report/measured_case.hpp"
#include "harness/report/table.hpp"

namespace podium {

/// The rival's name, with a star if its arithmetic is emulated.
std::string marked_name(const Record& record);

/// That, with a dagger if it has a warning.
std::string flagged_name(const Record& record);

/// The unit whose peak limits the record, starred likewise.
std::string ceiling_name(const Record& record);

Table standings_table(const MeasuredCase& measured);

/// How the times with transfers were found, in a few words. Empty if there are none.
std::string transfers_basis(const MeasuredCase& measured);

/// What the table's marks and columns mean.
std::vector<std::string> table_legend(const MeasuredCase& measured);

/// A reason, a warning or a note, said once for all the rivals that share it.
struct Note {
  std::string subject;  ///< As in "naive, dmma skipped" or "warning for openblas".
  std::string text;     ///< Printable, on one line or more.
};

std::vector<Note> table_notes(const MeasuredCase& measured);

}  // namespace podium
