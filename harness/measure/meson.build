google_benchmark = dependency('benchmark', include_type: 'system')
measuring = declare_dependency(
  link_with: static_library(
    'measuring',
    'built_in_runner.cpp', 'card_lock.cpp', 'card_monitor.cpp', 'clock_check.cpp', 'declarations.cpp',
    'guest_runner.cpp', 'handover.cpp', 'heats.cpp', 'recording.cpp', 'round.cpp', 'sampling.cpp', 'staged_task.cpp',
    'submission.cpp', 'testbed.cpp', 'throttling.cpp', 'timing.cpp', 'trials.cpp',
    dependencies: [workers, results, google_benchmark, dependency('dl')],
    kwargs: timed_plumbing,
  ),
  dependencies: [workers, results],
)
