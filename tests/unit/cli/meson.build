if check.found()
  test(
    'resources',
    executable('test_resources', 'test_resources.c', '../runner.c', dependencies: [cli, check]),
    suite: 'unit',
  )
endif
