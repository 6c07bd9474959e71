"""The parts of `check`: reading a gate's file, its baseline, and judging one check."""
