"""The game in a terminal. Screens paint on a canvas and describe themselves in words; a front shows either."""
