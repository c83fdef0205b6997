core_sources += files('error.c', 'files.c', 'object.c', 'system.c')
