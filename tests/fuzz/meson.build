# Every build compiles the target. Only a build for fuzzing, as fuzz_input.c describes, links it.
static_library('fuzz_target', 'fuzz_input.c', dependencies: core)

if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  test(
    'fuzz_input',
    executable(
      'fuzz_input',
      'fuzz_input.c',
      reader_sources, # a third of the core, and so much sooner built
      include_directories: source_root,
      dependencies: libraries,
      link_args: '-fsanitize=fuzzer',
    ),
    args: [
      '-seed=1', '-runs=20000', '-max_len=2048', '-len_control=20',
      '-dict=' + meson.current_source_dir() / 'input.dict',
    ],
    suite: 'fuzz',
    timeout: 600,
  )
endif
