executable('bench',
  'bench.c',
  'loading.c',
  'main.c',
  'skinning.c',
  dependencies: test_support,
)
