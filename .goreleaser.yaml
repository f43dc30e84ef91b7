# `goreleaser release --snapshot --clean` writes every archive and package to dist/.
version: 2
project_name: fieldfuse

builds:
  - env: [CGO_ENABLED=0]
    # .ci/run builds every target on this line.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    ldflags: ["-s -w -X fieldfuse/tui/cli.version={{.Version}}"]
    mod_timestamp: "{{.CommitTimestamp}}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files: [LICENSE, README.md, CHANGELOG.md, docs]

# The package has no install scripts, so an upgrade never restarts an agent that is flying.
nfpms:
  - formats: [deb]
    file_name_template: "{{.ConventionalFileName}}"
    maintainer: The fieldfuse maintainers
    section: science
    license: Apache-2.0
    description: |-
      Terminal mission console for robots that map a field
      It sends boats, rovers and copters to sample a quantity such as depth,
      and fuses their Gaussian-process maps. It includes the on-board agent.
    contents:
      - { src: packaging/fieldfuse-agent.service, dst: /usr/lib/systemd/system/fieldfuse-agent.service, file_info: { mode: 0644 } }
      - { src: packaging/fieldfuse-agent.env, dst: /etc/default/fieldfuse-agent, type: config|noreplace, file_info: { mode: 0644 } }
      - { src: LICENSE, dst: /usr/share/doc/fieldfuse/copyright }
      - { src: LICENSE, dst: /usr/share/doc/fieldfuse/LICENSE }
      - { src: "*.md", dst: /usr/share/doc/fieldfuse/ }
      - { src: docs, dst: /usr/share/doc/fieldfuse/docs, type: tree }

# Nothing is published: the files in dist/ are the release.
release:
  disable: true
changelog:
  disable: true
