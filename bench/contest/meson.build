command_sources += files('contest.cpp', 'first_rules.cpp', 'rehearsal.cpp', 'slurm.cpp')
command_dependencies += contests
