# Readers and writers of users' matrix files.
zlib = dependency('zlib', include_type: 'system')
matrix_files = declare_dependency(
  link_with: static_library(
    'matrix_files',
    'allocate.cpp',
    'cells.cpp',
    'foreign_formats.cpp',
    'gzip.cpp',
    'matrix_market.cpp',
    'matrix_source.cpp',
    'npy.cpp',
    'number.cpp',
    'number_reader.cpp',
    'operands.cpp',
    'plain_text.cpp',
    'scanner.cpp',
    'sized_table.cpp',
    'square_text.cpp',
    'table.cpp',
    'table_doubts.cpp',
    'table_layout.cpp',
    'writer.cpp',
    dependencies: [base, json, zlib],
    kwargs: numerics,
  ),
  dependencies: [base, zlib],
)
