# `language: rust` would build without Cargo.lock, and has no way to pass `--locked`.
- &hook
  id: tsunagari
  name: tsunagari
  description: Finds sentences that do not follow. Builds itself on first use
  entry: .ci/pre-commit-hook check
  language: script
  files: (?i)\.(txt|text|md|markdown|qmd|rmd|mdx|tex|ltx|typ|re|docx)$
  require_serial: true

- <<: *hook
  id: tsunagari-installed
  description: Finds sentences that do not follow, with the tsunagari on the PATH
  entry: tsunagari check
  language: system
