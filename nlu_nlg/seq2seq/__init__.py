"""One attention seq2seq, with its trainer and its search, for both understanding and generation."""
