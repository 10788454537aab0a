command_sources += files('entries.cpp', 'judge.cpp', 'new.cpp', 'submission_options.cpp')
command_dependencies += judging
