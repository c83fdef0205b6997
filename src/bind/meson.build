bind_library = static_library('poise_bind',
  files(
    'arguments.c',
    'bezier.c',
    'clip.c',
    'context.c',
    'draft.c',
    'files.c',
    'mask.c',
    'material.c',
    'math.c',
    'mesh.c',
    'mesh_def.c',
    'model.c',
    'module.c',
    'nearest.c',
    'object.c',
    'path.c',
    'pose.c',
    'skeleton.c',
    'two_bone.c',
    'vertices.c',
  ),
  dependencies: [core, lua_headers],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
bind = declare_dependency(link_with: bind_library, dependencies: [core, lua_headers])

# Lua looks for the module "poise.core" in poise.so too.
shared_module('poise', link_whole: bind_library, dependencies: core, name_prefix: '')
