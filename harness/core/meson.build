core = declare_dependency(
  link_with: static_library(
    'core', 'batch.cpp', 'problem.cpp', 'registry.cpp', 'staging.cpp', 'task.cpp',
    dependencies: [base, openblas], kwargs: numerics,
  ),
  dependencies: base,
)
