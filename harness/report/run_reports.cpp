#include "harness/report/run_reports.hpp"

#include <fmt/format.h>

#include "harness/report/markdown_text.hpp"
#include "harness/report/standings_table.hpp"
#include "harness/report/text.hpp"
#include "harness/results/atomic_file.hpp"

namespace podium {

void write_run_reports(const Run& run, const std::filesystem::path& directory) {
  std::string out = "# Podium report\n\n" + markdown_code_block(run.command);
  for (const Rivals& rivals : group_rivals(run.records)) {
    out += fmt::format("\n## {}\n\n{}\n", markdown_text(title_of(rivals.timed_case)),
                       markdown_table(standings_table(rivals)));
    for (const Note& note : table_notes(rivals))
      out += fmt::format("- {}: {}\n", markdown_text(note.subject), markdown_text(note.text));
  }
  write_atomically(directory / "report.md", out);
}

}  // namespace podium
