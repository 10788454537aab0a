google_benchmark = dependency('benchmark', include_type: 'system')
measuring = declare_dependency(
  link_with: static_library(
    'measuring',
    'card_lock.cpp', 'card_monitor.cpp', 'comparison.cpp', 'host.cpp', 'rig.cpp', 'round.cpp', 'sampling.cpp',
    'trials.cpp',
    dependencies: [workers, results, reports, google_benchmark, dependency('dl')],
  ),
  dependencies: [workers, results],
)
