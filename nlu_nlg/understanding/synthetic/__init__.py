"""Training sentences that are composed from fragments, or varied from written ones."""
