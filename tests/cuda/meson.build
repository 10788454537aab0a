# Tests of the kernels themselves. Those that need a card skip without one.
tilings = executable('podium-tilings', 'tilings.cpp', dependencies: program, link_language: 'cpp')

# They loop over large matrices on the host, and so are optimised.
kernels_test = executable(
  'kernels_test', 'batch_test.cpp', 'choice_test.cpp', 'elimination_test.cpp', 'gemm_test.cpp', 'guard_test.cpp',
  'ozaki_test.cpp',
  cpp_args: ['-DWITH_CUDA', '-O1'], dependencies: [references, kernels, plain_gtest, gmock], link_language: 'cpp',
)
fills_the_card = '*.TakesSlabsWhenLittleMemoryIsFree'
test('kernels', kernels_test, args: '--gtest_filter=-' + fills_the_card, kwargs: sharing_the_card)
test('kernels_in_little_memory', kernels_test, args: '--gtest_filter=' + fills_the_card, kwargs: alone_on_the_card)

test(
  'tilings',
  executable('tilings_test', 'tilings_test.cpp', dependencies: driver),
  depends: tilings,
  env: program_environment + few_threads + {'PODIUM_PROGRAM': tilings.full_path()},
  kwargs: sharing_the_card,
)
