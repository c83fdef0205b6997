core_sources += files(
  'accessors.c',
  'clips.c',
  'document.c',
  'json.c',
  'material.c',
  'meshes.c',
  'model.c',
  'primitive.c',
  'skeleton.c',
  'uri.c',
  'views.c',
)

# meshoptimizer has no pkg-config file.
core_dependencies += [dependency('libcjson'), cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h')]
