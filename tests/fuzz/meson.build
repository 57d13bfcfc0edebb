# Every build compiles the target. Only a build for fuzzing, as fuzz_input.c describes, links it.
fuzz_target = static_library('fuzz_target', 'fuzz_input.c', dependencies: core)

if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  test(
    'fuzz_input',
    executable('fuzz_input', link_whole: fuzz_target, dependencies: core, link_args: '-fsanitize=fuzzer'),
    args: [
      '-seed=1', '-runs=20000', '-max_len=2048', '-len_control=20',
      '-dict=' + meson.current_source_dir() / 'input.dict',
    ],
    suite: 'fuzz',
    timeout: 600,
  )
endif
