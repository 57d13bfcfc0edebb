subdir('number')
