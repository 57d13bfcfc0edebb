core_sources += files('exact.c', 'printer.c')
variant_sources += files('short.c')
