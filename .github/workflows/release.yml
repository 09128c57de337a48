name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: part-${{ runner.os }}
          path: dist/*.zip
          if-no-files-found: error

  join:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v5
        with:
          pattern: part-*
          path: parts
          merge-multiple: true
      - run: cargo xtask package --join parts/*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: boresight
          path: dist/*.zip
          if-no-files-found: error
      # The file's name has the version in Cargo.toml, so a tag that differs from it fails here.
      - if: github.ref_type == 'tag'
        run: gh release create "$TAG" "dist/boresight-${TAG#v}.zip" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.ref_name }}
