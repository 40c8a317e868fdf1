"""Read a table as people and spreadsheets really save one."""

import lazy_loader

# Loaded on first use, so that opening a file's cells does not wait for pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
