- id: symvet
  name: symvet
  description: Stops a commit that leaves a slip in the algebra of a LaTeX or Markdown manuscript.
  entry: symvet hook
  args: ["--"]  # a file's name may start with a dash
  language: python
  files: (?i)\.(tex|sty|cls|md|qmd|rmd|symvet)$
  require_serial: true
