# Tests of the kernels themselves. Those that need a card skip without one.
tilings = executable('podium-tilings', 'tilings.cpp', dependencies: program, link_language: 'cpp')

test(
  'kernels',
  executable(
    'kernels_test', 'elimination_test.cpp', 'gemm_test.cpp', 'ozaki_test.cpp',
    dependencies: [references, kernels, gtest, gmock], link_language: 'cpp',
  ),
  protocol: 'gtest',
  is_parallel: false,
  timeout: 600,
)

test(
  'tilings',
  executable('tilings_test', 'tilings_test.cpp', dependencies: driver),
  depends: tilings,
  env: program_environment + {'PODIUM_PROGRAM': tilings.full_path()},
  protocol: 'gtest',
  is_parallel: false,
  timeout: 1200,
)
