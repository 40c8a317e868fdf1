# Publishes the book on GitHub Pages. See docs/publishing.md.
name: Publish

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency: publish

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - run: make build
        env:
          ISLANDS_GLM_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html
      - uses: actions/upload-artifact@v4
        with:
          name: notebooks
          path: _build/html/notebooks

  # Colab, Binder and JupyterHub open notebooks from a branch. Each run adds one commit to it.
  notebooks:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - name: Switch to the notebooks branch
        run: |
          if git fetch origin notebooks; then
            git switch --create notebooks FETCH_HEAD
          else
            git switch --orphan notebooks
          fi
          git rm --quiet --ignore-unmatch '*.ipynb'
      - uses: actions/download-artifact@v4
        with:
          name: notebooks
      - name: Commit and push
        run: |
          echo python-3.13 > runtime.txt  # tells Binder which Python to use
          git add --all
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --allow-empty --message "Notebooks for $GITHUB_SHA"
          git push origin notebooks

  pages:
    needs: notebooks
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
