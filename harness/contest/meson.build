# Contests: their rules, ledger, judging, scores and pages.
contests = declare_dependency(
  link_with: static_library(
    'contests',
    'json_node.cpp',
    'moment.cpp',
    'rules.cpp',
    'source_text.cpp',
    dependencies: [judging, matrix_files, reports, json],
  ),
  dependencies: [judging, matrix_files, reports],
)
