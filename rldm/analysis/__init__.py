"""Questions asked of a diagnosis or a bank."""
