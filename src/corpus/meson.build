core_sources += files('corpus.c', 'vocabulary.c')
