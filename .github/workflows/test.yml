name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          # The last is the default. The first is Colab's.
          python-version: |
            3.13
            3.15
          cache: pip
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: .ci/run
