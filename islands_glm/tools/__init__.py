"""The machinery around the book: its build, the classroom, the report and the table reader."""
