subdir('unit')
subdir('fuzz')

# The program builds without Python's modules; scripts/test insists on them.
python_search = run_command(files('find-python'), check: false)
if python_search.returncode() == 0
  test(
    'pytest',
    find_program(python_search.stdout().strip()),
    args: [
      '-m', 'pytest', '-ra', '-p', 'no:cacheprovider', '--strict-markers', '--numprocesses=logical',
      meson.current_source_dir() / 'cli',
    ],
    env: {
      'SEQGRAM': seqgram.full_path(),
      'PYTHONDONTWRITEBYTECODE': '1',
      'OMP_NUM_THREADS': '1', # every core has a test already, so NumPy's threads would only spin
    },
    depends: programs,
    suite: 'cli',
    priority: 1,
    timeout: 3600,
  )
else
  message('No Python with the modules in tests/find-python, so tests/cli will not run')
endif
