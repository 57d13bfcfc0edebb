# Every build compiles the target. Only a build for fuzzing, as fuzz_input.c describes, links it.
fuzz_target = static_library('fuzz_target', 'fuzz_input.c', dependencies: core)

if '-fsanitize=fuzzer-no-link' in get_option('c_args')
  executable('fuzz_input', link_whole: fuzz_target, dependencies: core, link_args: '-fsanitize=fuzzer')
endif
