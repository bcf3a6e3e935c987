"""Equipment, boards, rulebooks, the game tree, search and drawing."""
