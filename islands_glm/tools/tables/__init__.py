"""Read a table as people and spreadsheets really save one."""

from .reader import read_table

__all__ = ["read_table"]
