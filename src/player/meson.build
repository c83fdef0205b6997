core_sources += files('advance.c', 'inertia.c', 'layer.c', 'mix.c', 'news.c', 'player.c', 'space.c', 'travel.c')
