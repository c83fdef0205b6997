core_sources += files('mix.c', 'player.c')
