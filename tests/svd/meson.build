test(
  'svd_gates',
  executable(
    'svd_gates_test', 'gates_test.cpp', 'host_test.cpp',
    dependencies: [references, gtest, gmock],
  ),
  protocol: 'gtest',
  timeout: 180,
)

if with_cuda
  test(
    'svd_kernels',
    executable('svd_kernels_test', 'kernels_test.cpp', dependencies: [references, kernels, gtest, gmock], link_language: 'cpp'),
    kwargs: sharing_the_card,
  )
endif
