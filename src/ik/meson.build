core_sources += files('limb.c', 'two_bone.c')
