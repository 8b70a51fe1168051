"""Arrays in, arrays out: bands, classes of profiles, EM, posteriors and sampling."""
