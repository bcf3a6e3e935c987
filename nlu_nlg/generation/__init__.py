"""From MRL to English: fixed sentences, the phrasebook, and the trained seq2seq."""
