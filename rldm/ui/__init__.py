"""Session state, caching and widgets. The pages only arrange what is here."""
