core_sources += files(
  'aim.c',
  'chain.c',
  'chain_def.c',
  'limb.c',
  'limit.c',
  'two_bone.c',
)
