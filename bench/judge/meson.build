command_sources += files('commentary.cpp', 'tuning.cpp')
command_dependencies += judging
