core = declare_dependency(
  link_with: static_library(
    'core', 'parallel.cpp', 'registry.cpp', 'staging.cpp', 'task.cpp',
    include_directories: root, dependencies: [fmt, threads],
  ),
  include_directories: root,
  dependencies: [fmt, threads],
)
