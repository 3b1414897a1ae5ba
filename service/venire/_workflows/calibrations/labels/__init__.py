"""A calibration's labels: uploaded, checked and stored."""
