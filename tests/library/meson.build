# Tests of the element-wise problems, libpodium, Matrix<T>, the examples and the installation.
test(
  'elementwise',
  executable(
    'elementwise_test', 'elementwise_test.cpp',
    dependencies: [references, gtest, gmock], override_options: 'optimization=0',
  ),
  protocol: 'gtest',
  timeout: 120,
)
