# multiply, solve and svd, started as a user does.
test(
  'matrix_commands',
  executable(
    'matrix_commands_test',
    'gpu_test.cpp', 'multiply_test.cpp', 'output_test.cpp', 'solve_test.cpp', 'svd_test.cpp',
    dependencies: [driver, matrix_files],
  ),
  depends: [podium, impostors],
  env: program_environment,
  protocol: 'gtest',
  timeout: 300,
)
