cli_sources = files(
  'arguments.c',
  'checksum.c',
  'conflicts.c',
  'console.c',
  'forecast.c',
  'guards.c',
  'help.c',
  'kernel_options.c',
  'options.c',
  'outputs.c',
  'paths.c',
  'pool.c',
  'process.c',
  'remedies.c',
  'request.c',
  'resources.c',
  'run.c',
  'settings_read.c',
  'settings_write.c',
  'values.c',
  'watcher.c',
)

cli = declare_dependency(
  link_with: static_library('cli', cli_sources, dependencies: core),
  dependencies: core,
)

install_data(
  'completion.bash',
  rename: 'seqgram',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
