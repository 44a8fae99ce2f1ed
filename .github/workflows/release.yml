name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: linux-x64, binary: tsunagari }
          - { os: ubuntu-24.04-arm, target: linux-arm64, binary: tsunagari }
          - { os: macos-15-intel, target: darwin-x64, binary: tsunagari }
          - { os: macos-15, target: darwin-arm64, binary: tsunagari }
          - { os: windows-2025, target: win32-x64, binary: tsunagari.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      TARGET: ${{ matrix.target }}
      BINARY: target/release/${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
        if: runner.os == 'Linux'
        with:
          init-shell: none
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: .ci/build-release
      - run: npm ci && npm run package -- "../../$BINARY" "$TARGET"
        working-directory: editors/vscode
      - name: Archive the binary with its licences
        run: |
          mkdir dist tsunagari
          cp -r "$BINARY" README.md NOTICE.md LICENSE-* models/notices tsunagari
          tar -czf "dist/tsunagari-$TARGET.tar.gz" tsunagari
          cp editors/vscode/*.vsix dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
