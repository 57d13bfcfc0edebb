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
  'phrase.c',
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

# What only seqgram-svm needs.
svm_sources += files(
  'svm/assessment.c',
  'svm/candidates.c',
  'svm/learning_options.c',
  'svm/model_options.c',
  'svm/predict.c',
  'svm/ranking.c',
  'svm/train.c',
  'svm/training_set.c',
  'svm/usual_candidates.c',
)

# Bash loads a completion by the name of its command.
install_data(
  libsvm.found() ? ['completion.bash', 'completion.bash'] : 'completion.bash',
  rename: libsvm.found() ? ['seqgram', 'seqgram-svm'] : 'seqgram',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
