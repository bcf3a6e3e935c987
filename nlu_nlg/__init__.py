"""The meaning language, corpora, and the models that read and write English."""
