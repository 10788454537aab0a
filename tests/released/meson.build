# What was stored with a release still opens, and what was written against it still works.
test(
  'released',
  executable('released_test', 'released_test.cpp', dependencies: [driver, json]),
  depends: [podium, libpodium],
  env: program_environment + {'PODIUM_LIBRARY': meson.project_build_root() / 'kernels/api'},
  protocol: 'gtest',
  timeout: 300,
)
