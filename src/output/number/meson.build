core_sources += files('printer.c')
