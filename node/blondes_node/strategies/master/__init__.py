"""`master`: a small network, learned by self-play, that chooses from what its seat remembers of the round."""
