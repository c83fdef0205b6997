core_sources += files(
  'arrange.c',
  'clip.c',
  'clip_channels.c',
  'clip_frames.c',
  'clip_plan.c',
  'combine.c',
  'keys.c',
  'local.c',
  'model_space.c',
  'pose.c',
  'posing.c',
  'skeleton.c',
)
