# Tests of the matrix readers.
test(
  'matrix_files',
  executable(
    'matrix_files_test',
    'matrix_market_test.cpp',
    'public_matrices_test.cpp',
    'square_text_test.cpp',
    'text_test.cpp',
    'unreadable_test.cpp',
    dependencies: [matrix_files, gtest, gmock],
  ),
  protocol: 'gtest',
  timeout: 120,
)
