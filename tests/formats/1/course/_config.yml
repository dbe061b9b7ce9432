title: From Probability to Classifiers
author: The From Probability to Classifiers contributors
copyright: "2026"

# Without this, the site would publish solutions/.
only_build_toc_files: true
exclude_patterns: [".*", _build, classroom, my-work, solutions, docs, tests, dist, "**.ipynb_checkpoints"]

execute:
  # Sphinx runs a notebook again when it or lib has changed. The cache mode would not notice lib.
  execute_notebooks: force
  timeout: 120
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: chapters/_static/favicon.svg
  extra_footer: Text under CC BY 4.0. Code under the MIT licence.

sphinx:
  recursive_update: true
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc]
  local_extensions:
    course_site: chapters/_ext
    assignment_pages: chapters/_ext
  config:
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    nb_merge_streams: true
    myst_heading_anchors: 3
    html_static_path: [chapters/_static]
    html_css_files: [course.css]
    autodoc_member_order: bysource
    autodoc_typehints: none
    add_module_names: false
    toc_object_entries: false
    autodoc_preserve_defaults: true
    default_role: code
    # The list of assignments is empty while none is published.
    suppress_warnings: [myst.domains, etoc.glob]
    html_theme_options:
      # With the default, the page has two menu buttons and the visible one is dead.
      navbar_persistent: []
      use_fullscreen_button: false
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
