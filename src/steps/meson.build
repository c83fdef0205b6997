core_sources += files(
  'call.c',
  'delay.c',
  'direction.c',
  'kinds.c',
  'lean.c',
  'level.c',
  'limb.c',
  'mix.c',
  'overlay.c',
  'pin.c',
  'probe.c',
  'sum.c',
)
