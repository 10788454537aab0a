# Reports: pure functions of records.
reports = declare_dependency(
  link_with: static_library(
    'reports',
    'markdown_text.cpp',
    'rivals.cpp',
    'run_reports.cpp',
    'standings_table.cpp',
    'table.cpp',
    'terminal.cpp',
    'text.cpp',
    dependencies: results,
  ),
  dependencies: results,
)
