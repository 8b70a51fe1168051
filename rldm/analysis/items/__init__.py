"""How each item behaved."""
