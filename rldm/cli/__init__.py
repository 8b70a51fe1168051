"""The command line. Each command loads what it needs, so that --help is instant."""
