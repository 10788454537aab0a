command_sources += files('commentary.cpp')
command_dependencies += judging
