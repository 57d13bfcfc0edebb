core_sources += files(
  'extend.c',
  'forest.c',
  'growth.c',
  'reference.c',
  'reference_gapped.c',
  'reference_phrase.c',
  'term.c',
  'walk.c',
  'windows.c',
)
