"""The default agent's belief over whole rulebooks. Its entry point is `reasoner.BeliefReasoner`."""
