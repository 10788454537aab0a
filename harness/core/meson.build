core = declare_dependency(
  link_with: static_library(
    'core', 'parallel.cpp', 'problem.cpp', 'registry.cpp', 'sha256.cpp', 'staging.cpp', 'task.cpp',
    include_directories: root, dependencies: [fmt, threads],
  ),
  include_directories: root,
  dependencies: [fmt, threads],
)
