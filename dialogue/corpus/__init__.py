"""Simulated dialogues in English: the corpus, and the audit of what an NLG says in them."""
