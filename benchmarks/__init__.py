"""Every measurement that the docs quote. Run each with `python -m benchmarks.NAME`."""
