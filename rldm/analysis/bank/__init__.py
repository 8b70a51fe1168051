"""What a bank and its ratings show, with or without answers."""
