executable('bench',
  'bench.c',
  'capes.c',
  'loading.c',
  'main.c',
  'skinning.c',
  dependencies: test_support,
)
