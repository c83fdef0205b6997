project('poise', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# Contraction would fuse multiplies and adds on some CPUs only, and so change the bits.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-Wshadow', '-Wvla', language: 'c')

lua = dependency(get_option('lua'))
# A module takes Lua's symbols from the program that loads it.
lua_headers = lua.partial_dependency(compile_args: true, includes: true)

subdir('src')
if get_option('tests')
  subdir('tests')
endif
if get_option('fuzz')
  subdir('tests/fuzz')
endif
