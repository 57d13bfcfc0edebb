install_man('seqgram.1', 'seqgram-shards.1', 'seqgram-formats.5', 'seqgram-kernels.7')
if libsvm.found()
  install_man('seqgram-svm.1')
endif
