# Records, their statistics, and results.json.
results = declare_dependency(
  link_with: static_library(
    'results',
    'atomic_file.cpp',
    'identity.cpp',
    'json_writer.cpp',
    'results_reader.cpp',
    'results_writer.cpp',
    'standings.cpp',
    'statistics.cpp',
    'unicode.cpp',
    include_directories: root,
    dependencies: [fmt, json],
  ),
  include_directories: root,
  dependencies: fmt,
)
