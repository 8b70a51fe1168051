"""The analyses' values and codes, put into the sentences that `words/` holds."""
