# Tests of results files, reports and comparisons.
sample_runs = static_library('sample_runs', 'sample_runs.cpp', dependencies: results)

foreach name : ['results_file', 'standings', 'formats', 'page', 'compare']
  test(
    'report_' + name,
    executable(name + '_test', name + '_test.cpp', link_with: sample_runs, dependencies: [comparisons, json, gtest, gmock]),
    protocol: 'gtest',
    timeout: 300,
  )
endforeach
