google_benchmark = dependency('benchmark', include_type: 'system')
measuring = declare_dependency(
  link_with: static_library(
    'measuring',
    'card_lock.cpp', 'card_monitor.cpp', 'clock_check.cpp', 'comparison.cpp', 'declarations.cpp', 'guest.cpp',
    'handover.cpp', 'heats.cpp', 'rig.cpp', 'round.cpp', 'sampling.cpp', 'submission.cpp', 'trials.cpp',
    dependencies: [workers, results, google_benchmark, dependency('dl')],
    kwargs: plumbing,
  ),
  dependencies: [workers, results],
)
