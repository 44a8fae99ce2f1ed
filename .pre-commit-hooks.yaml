- id: tsunagari
  name: tsunagari
  description: Finds sentences that do not follow
  entry: tsunagari check
  language: rust
  files: \.(md|markdown|mdx|qmd|txt|tex|typ|re)$
  require_serial: true
