core_dependencies += dependency('threads')
core_sources += files('error.c', 'files.c', 'object.c', 'system.c')
