results = declare_dependency(
  link_with: static_library('results', 'statistics.cpp', include_directories: root, dependencies: [fmt, json]),
  include_directories: root,
  dependencies: fmt,
)
