from naming_game.q_learner import Q

LINKS = Q
