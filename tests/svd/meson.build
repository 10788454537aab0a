test(
  'svd_gates',
  executable(
    'svd_gates_test', 'gates_test.cpp', 'host_test.cpp',
    dependencies: [references, gtest, gmock],
    override_options: 'optimization=0',
  ),
  protocol: 'gtest',
  timeout: 180,
)
