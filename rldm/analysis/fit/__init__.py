"""How far the model and its levels can be trusted."""
