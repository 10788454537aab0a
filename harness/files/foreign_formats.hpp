// Files that Podium recognises but does not read. Each is refused by name, with the way to convert it.
#pragma once

#include <string_view>

#include "harness/files/scanner.hpp"

namespace podium::files {

/// Throws UsageError if the bytes begin with the signature of such a format.
void refuse_known_format(std::string_view name, std::string_view bytes);

/// Throws UsageError if what was decoded is no text at all.
void refuse_binary(const Scanner& text);

/// Throws UsageError if the text is Octave's, MATLAB's scaled display, or an array in brackets.
void refuse_known_text(Scanner text);

}  // namespace podium::files
