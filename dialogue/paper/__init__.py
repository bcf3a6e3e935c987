"""The reasoner of Zare et al. (2020), sections 4 to 7."""
