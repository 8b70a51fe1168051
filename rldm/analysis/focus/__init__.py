"""Which concept stands out for a class, where the marks show that one does."""
