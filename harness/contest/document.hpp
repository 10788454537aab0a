// Plain text in sections, which the terminal, Markdown and HTML each escape in their own way.
#pragma once

#include <string>
#include <vector>

#include "harness/report/table.hpp"

namespace podium::contest {

struct Section {
  std::string title;
  Table table;  ///< Left out if it has no rows.
  std::vector<std::string> notes;
  std::string verbatim;  ///< Lines, such as a compiler's.
};

struct Document {
  std::string title;
  std::string summary;
  std::vector<std::string> warnings;
  std::vector<Section> sections;
};

std::string as_terminal_text(const Section& section);
std::string as_terminal_text(const Document& document);
std::string as_markdown(const Document& document);
/// Parts of a page, and the style sheet that they need.
std::string as_html(const Section& section);
std::string html_body(const Document& document);
std::string document_css();
/// One file, with no script and no use of the network.
std::string as_html(const Document& document);

}  // namespace podium::contest
