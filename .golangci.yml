version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, exhaustive, gocritic, misspell, nilerr, revive, unconvert, unparam]
  settings:
    errcheck:
      # Closing what was only read loses nothing.
      exclude-functions: [(io/fs.File).Close, (*os.File).Close, os.RemoveAll]
    exhaustive:
      default-signifies-exhaustive: true
    # Imports run one way: tui → mission → robotlink, profiles → core.
    depguard:
      rules:
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - { pkg: fieldfuse/tui, desc: core imports only core }
            - { pkg: fieldfuse/mission, desc: core imports only core }
            - { pkg: fieldfuse/robotlink, desc: core imports only core }
            - { pkg: fieldfuse/profiles, desc: core imports only core }
            - { pkg: os, desc: core does no I/O }
            - { pkg: time, desc: core has no clock }
        profiles:
          files: ["**/profiles/**"]
          deny:
            - { pkg: fieldfuse/tui, desc: profiles imports only core }
            - { pkg: fieldfuse/mission, desc: profiles imports only core }
            - { pkg: fieldfuse/robotlink, desc: profiles imports only core }
        robotlink:
          files: ["**/robotlink/**"]
          deny:
            - { pkg: fieldfuse/tui, desc: robotlink imports only core }
            - { pkg: fieldfuse/mission, desc: robotlink imports only core }
            - { pkg: fieldfuse/profiles, desc: robotlink imports only core }
        mission:
          files: ["**/mission/**"]
          deny:
            - { pkg: fieldfuse/tui, desc: the mission knows nothing of the console }
        engine:
          files: ["**/mission/*.go", "!$test"]
          deny:
            - { pkg: os, desc: the engine does no I/O }
            - { pkg: time, desc: the engine has no clock }
            - { pkg: sync, desc: the engine has no goroutine }
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
