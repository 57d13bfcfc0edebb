core_sources += files(
  'census.c',
  'cosines.c',
  'disjoint.c',
  'engine.c',
  'index.c',
  'index_build.c',
  'index_panels.c',
  'isa.c',
  'lanes.c',
  'lanes_selves.c',
  'matches.c',
  'overlap.c',
  'profile.c',
  'spectrum.c',
  'window_index.c',
)

variant_sources += files(
  'simd/blocks.c',
  'simd/polynomials.c',
  'simd/products.c',
  'simd/spectrum.c',
  'simd/strip.c',
  'simd/tiers.c',
  'simd/variant.c',
)
