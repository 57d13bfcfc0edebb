core_sources += files('deflate.c', 'huffman.c', 'literals.c', 'repeats.c')
