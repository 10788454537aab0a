// What a table that has been read might have meant otherwise, as far as that takes all its lines to tell.
#pragma once

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"
#include "harness/files/scanner.hpp"
#include "harness/files/table_layout.hpp"

namespace podium::files {

/// Adds to the reading's warnings and flags. Fails where the other meaning is as likely.
void note_doubts(const Scanner& text, const TableLayout& layout, const ReadOptions& options,
                 Reading& reading);

}  // namespace podium::files
