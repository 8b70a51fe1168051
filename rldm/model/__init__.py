"""Named, frozen values, checked once on the way in."""
