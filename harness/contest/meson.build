# Contests: their rules, ledger, judging, scores and pages.
install_headers('podium/problem.hpp', subdir: 'podium')
own_problem_header = configure_file(
  input: 'own_problem_header.cpp.in',
  output: 'own_problem_header.cpp',
  configuration: {'header': import('fs').read('podium/problem.hpp')},
)

contests = declare_dependency(
  link_with: static_library(
    'contests',
    own_problem_header,
    'contest.cpp',
    'docket.cpp',
    'document.cpp',
    'feedback.cpp',
    'intake.cpp',
    'json_node.cpp',
    'leaderboard.cpp',
    'leaderboard_data.cpp',
    'ledger.cpp',
    'moment.cpp',
    'outcome.cpp',
    'own_problem.cpp',
    'own_problem_compiler.cpp',
    'publication.cpp',
    'records.cpp',
    'referee.cpp',
    'rules.cpp',
    'scoring.cpp',
    'shares.cpp',
    'source_text.cpp',
    'sources.cpp',
    'standings.cpp',
    dependencies: [judging, matrix_files, reports, json, dependency('dl')],
    kwargs: plumbing,
  ),
  dependencies: [judging, matrix_files, reports, json],
)
