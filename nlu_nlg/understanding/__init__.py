"""English to MRL: the models, their training data and their evaluation."""
