reference_sources += []
