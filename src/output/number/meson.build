core_sources += files('decades.c', 'printer.c')
variant_sources += files('long.c', 'short.c')
