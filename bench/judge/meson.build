command_sources += files('../session.cpp', 'entries.cpp', 'judge.cpp', 'new.cpp', 'submission_options.cpp')
command_dependencies += judging
