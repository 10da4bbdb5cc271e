version: "2"
linters:
  enable:
    - errorlint
    - gocritic
    - nilerr
    - noctx
    - revive
    - unconvert
    - unparam
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    staticcheck:
      # Assembly reads best with bare register names.
      dot-import-whitelist: [com86/asm]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
