core_sources += files('bezier.c', 'path.c')
