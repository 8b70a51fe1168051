"""What a school server adds to the pages."""
