"""Fast ways to find the winners. All of them find the same ones as the plain algorithm."""
