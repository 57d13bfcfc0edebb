core_sources += files('buffer.c', 'error.c', 'memory.c', 'parallel.c', 'wide.c')
