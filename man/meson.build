install_man('seqgram.1', 'seqgram-shards.1', 'seqgram-formats.5', 'seqgram-kernels.7')
