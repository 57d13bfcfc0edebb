core_sources += files(
  'extend.c',
  'forest.c',
  'growth.c',
  'reference.c',
  'reference_gapped.c',
  'reference_kmer.c',
  'reference_phrase.c',
  'strands.c',
  'symbol_weights.c',
  'term.c',
  'walk.c',
  'windows.c',
)
