check = dependency('check', required: false)

# Each name is a file test_NAME.c that defines test_suite().
suites = [
  'base',
  'number',
  'input_factored',
  'input_plain',
  'input_table',
  'input_unicode',
]

if check.found()
  foreach name : suites
    test(
      name,
      executable('test_' + name, 'test_' + name + '.c', 'runner.c', dependencies: [core, check]),
      suite: 'unit',
      timeout: 900,
    )
  endforeach
endif

subdir('cli')
