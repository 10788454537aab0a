command_sources += files('commentary.cpp', 'judge.cpp', 'new.cpp', 'submission_options.cpp')
command_dependencies += judging
