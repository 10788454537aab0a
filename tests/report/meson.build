# Tests of results files, reports and comparisons.
report_tests = executable(
  'report_tests',
  'results_file_test.cpp',
  'sample_runs.cpp',
  'standings_test.cpp',
  dependencies: [reports, gtest, gmock],
)
test('reports', report_tests, protocol: 'gtest')
