command_sources += files('first_rules.cpp', 'rehearsal.cpp', 'slurm.cpp')
command_dependencies += live_contests
