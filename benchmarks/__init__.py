"""Quality and speed, measured beside other tools. Run `python -m benchmarks --help`."""
