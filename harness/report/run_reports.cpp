#include "harness/report/run_reports.hpp"

#include "harness/base/atomic_file.hpp"
#include "harness/report/formats.hpp"

namespace podium {

void write_run_reports(const Run& run, const std::filesystem::path& directory) {
  write_markdown_report({&run, 1}, directory / "report.md");
  write_atomically(directory / "report.html", html_report({&run, 1}));
}

}  // namespace podium
