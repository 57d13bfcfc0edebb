# What any of the programs can use.
cli_sources = files(
  'arguments.c',
  'checksum.c',
  'console.c',
  'corpus_review.c',
  'documents.c',
  'help.c',
  'input_options.c',
  'kernel_options.c',
  'letter_review.c',
  'options.c',
  'outputs.c',
  'paths.c',
  'pool.c',
  'process.c',
  'program.c',
  'remedies.c',
  'request.c',
  'resources.c',
  'settings_read.c',
  'settings_use.c',
  'settings_write.c',
  'validate.c',
  'values.c',
  'watcher.c',
)

cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: core),
  dependencies: core,
)

# What only seqgram needs.
matrix_sources = files('matrix/forecast.c', 'matrix/hazards.c', 'matrix/run.c')

install_data(
  'completion.bash',
  rename: 'seqgram',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
