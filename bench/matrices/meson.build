# The subcommands that compute with users' files, and what `run --input` shares with them.
command_sources += files(
  'computation.cpp',
  'inputs.cpp',
  'multiply.cpp',
  'output.cpp',
  'solve.cpp',
  'svd.cpp',
)
command_dependencies += matrix_files
