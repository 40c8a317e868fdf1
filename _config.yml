title: Islands GLM
author: The Islands GLM contributors

# The one setting that turns on the Colab, Binder and JupyterHub buttons and the links for
# reporting errors, written as https://github.com/OWNER/NAME. See docs/publishing.md.
repository:
  url: ""
  branch: main
launch_buttons:
  jupyterhub_url: ""  # optional: without it, the JupyterHub button asks readers for their hub

# islands_glm.tools.book.extension runs the pages itself, side by side, and stores the results.
execute:
  execute_notebooks: "off"

exclude_patterns: [".*", node_modules, renderer, islands_glm, tests, chapters/exercises]
parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath, smartquotes]
latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Jupyter Book's usual list, less the extensions whose scripts no page here needs.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - sphinxcontrib.katex
      - islands_glm.tools.book.extension
    language: en
    myst_heading_anchors: 4
    nb_custom_formats: {.md: myst_nb.core.read.standard_nb_read}
    nb_render_markdown_format: myst
    nb_ipywidgets_js: {}
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    bibtex_bibfiles: [references.bib]
    bibtex_default_style: by_surname
    bibtex_reference_style: round_author_year
    autodoc_typehints: none
    katex_css_path: vendor/katex/katex.css
    html_copy_source: false
    html_use_index: false
    html_domain_indices: false
    html_scaled_image_link: false
    html_secnumber_suffix: " "
    html_context: {default_mode: auto}
    html_theme_options:
      logo: {text: Islands GLM, alt_text: ""}
      navbar_persistent: []  # anything here stops the phone menu from opening
      back_to_top_button: false  # it floats over whatever the reader is about to touch
      search_bar_text: Search the book
      toc_title: On this page
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: [colophon.html]
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
