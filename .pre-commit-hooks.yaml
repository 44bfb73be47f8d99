- id: codegloss-check
  name: codegloss check
  description: Report doc comments that disagree with their function's signature. Needs no model.
  entry: codegloss check --no-mismatch
  language: python
  language_version: python3.14
  types_or: [python, java]
  files: \.(pyw?|java)$
  require_serial: true
- id: codegloss-write
  name: codegloss write
  description: Add missing doc comments and bring existing sections in line with the signature.
  entry: codegloss write --update
  language: python
  language_version: python3.14
  types_or: [python, java]
  files: \.(pyw?|java)$
  require_serial: true
