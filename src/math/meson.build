core_sources += files('transform.c', 'trig.c')
