"""From a field sheet to a one-page report, by way of the package's public functions."""
