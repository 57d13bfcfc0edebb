source_root = include_directories('.')
core_sources = []
variant_libraries = []

subdir('base')
subdir('corpus')
subdir('input')
subdir('kernel')
subdir('engine')
subdir('gram')
subdir('output')

core_library = static_library(
  'seqgram',
  core_sources,
  include_directories: source_root,
  link_with: variant_libraries,
  dependencies: libraries,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: source_root,
  dependencies: libraries,
)

subdir('cli')
