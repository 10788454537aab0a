# Readers of users' matrix files.
matrix_files = declare_dependency(
  link_with: static_library(
    'matrix_files',
    'allocate.cpp',
    'encoding.cpp',
    'file_bytes.cpp',
    'foreign_formats.cpp',
    'matrix_file.cpp',
    'matrix_market.cpp',
    'number.cpp',
    'scanner.cpp',
    'square_text.cpp',
    include_directories: root,
    dependencies: fmt,
  ),
  include_directories: root,
  dependencies: fmt,
)
