"""The corpus, rulebooks, equipment and trained models that ship with Tutee."""
