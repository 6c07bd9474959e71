"""The toolkit's version, readable without importing anything else."""

VERSION = "0.1.0"
