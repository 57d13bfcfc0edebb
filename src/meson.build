source_root = include_directories('.')
core_sources = []
variant_sources = []

subdir('base')
subdir('corpus')
subdir('input')
reader_sources = core_sources + files(
  'kernel/gkm.c',
  'kernel/symbol_weights.c',
  'learn/lmer/dna.c',
  'learn/lmer/lsgkm.c',
)
subdir('kernel')
subdir('features')
subdir('engine')
subdir('gram')
subdir('output')
subdir('learn')

# The vector sources are built once for each instruction set, and engine/isa.c chooses at run time.
variants = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2']
  variants += {
    'avx2': avx2,
    'avx512': avx2 + ['-mavx512f', '-mavx512dq', '-mavx512bw', '-mavx512vl', '-mavx512cd'],
  }
endif

variant_libraries = []
foreach name, flags : variants
  variant_libraries += static_library(
    name,
    variant_sources,
    include_directories: source_root,
    c_args: flags + ['-DISA_NAME=' + name, '-ffp-contract=fast'] + cc.get_supported_arguments(
      '-Wno-pass-failed', # clang warns of each loop that it is asked to unroll and cannot
    ),
  )
endforeach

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
