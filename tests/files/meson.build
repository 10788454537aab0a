# Tests of the matrix readers and writers.
test(
  'matrix_files',
  executable(
    'matrix_files_test',
    'decoration_test.cpp',
    'gzip_test.cpp',
    'matrix_market_test.cpp',
    'npy_test.cpp',
    'public_matrices_test.cpp',
    'round_trip_test.cpp',
    'square_text_test.cpp',
    'table_test.cpp',
    'text_test.cpp',
    'unreadable_test.cpp',
    dependencies: [matrix_files, gtest, gmock],
  ),
  protocol: 'gtest',
  timeout: 120,
)

benchmark(
  'parsing',
  executable('parse_benchmark', 'parse_benchmark.cpp', dependencies: [matrix_files, google_benchmark]),
  timeout: 600,
)
