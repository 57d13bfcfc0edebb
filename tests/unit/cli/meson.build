if check.found()
  foreach name : ['program', 'resources']
    test(
      name,
      executable('test_' + name, 'test_' + name + '.c', '../runner.c', dependencies: [cli, check]),
      suite: 'unit',
    )
  endforeach
endif
