# The sources' own structure.
test(
  'includes',
  executable('includes_test', 'includes_test.cpp', dependencies: gtest),
  env: {'PODIUM_SOURCES': meson.project_source_root()},
  protocol: 'gtest',
)
