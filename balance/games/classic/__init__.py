"""One-file games with known answers, which serve as examples and as calibration."""
