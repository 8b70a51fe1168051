"""Reruns of the figures in docs/figures.md. Run one with `python -m benchmarks.NAME`."""
