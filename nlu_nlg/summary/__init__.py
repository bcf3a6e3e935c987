"""Says a rulebook in few words: first as claims that mean exactly it, then in English."""
