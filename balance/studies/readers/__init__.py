"""The parts of balance.studies.files: one module for each thing that a sheet or a TOML file can hold."""
