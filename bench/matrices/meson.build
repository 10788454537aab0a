command_sources += []
