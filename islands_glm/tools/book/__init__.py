"""Turn the chapters into a website and into notebooks.

Each page is read (`pages`) and run once (`execution`). That one run then feeds the website
(`extension`, `site`), the readers' notebooks (`notebooks`) and the tests' stored outputs.
"""
