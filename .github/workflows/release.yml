name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: linux-x64, binary: tsunagari }
          - { os: ubuntu-22.04-arm, target: linux-arm64, binary: tsunagari }
          - { os: macos-15-intel, target: darwin-x64, binary: tsunagari }
          - { os: macos-15, target: darwin-arm64, binary: tsunagari }
          - { os: windows-2022, target: win32-x64, binary: tsunagari.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/release/${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - name: Check that the binary finds the sample's stray sentence
        run: ("$BINARY" check samples/bicycles.md || true) | grep off-topic
      - run: npm ci && npm run package -- "../../$BINARY" "$TARGET"
        working-directory: editors/vscode
      - name: Archive the binary with its licences
        run: |
          mkdir dist tsunagari
          cp -r "$BINARY" README.md NOTICE.md LICENSE-* models/notices tsunagari
          tar -czf "dist/tsunagari-$TARGET.tar.gz" tsunagari
          cp editors/vscode/*.vsix dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
