name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A static binary runs with any C library, so its wheel carries both kinds of tag.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, tags: manylinux_2_17 musllinux_1_1 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, tags: manylinux_2_17 musllinux_1_1 }
          - { runner: macos-latest, target: x86_64-apple-darwin }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      TAGS: ${{ matrix.tags }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Build the binary and its wheel
        run: |
          rustup target add "$TARGET"
          read -ra tags <<< "$TAGS"
          pipx run 'maturin>=1.8,<2' build --locked --release --target "$TARGET" --out dist ${TAGS:+--compatibility "${tags[@]}"}
      - name: Pack
        run: |
          name="tfknot-$GITHUB_REF_NAME-$TARGET"
          binary=tfknot
          if [[ $RUNNER_OS == Windows ]]; then binary=tfknot.exe; fi
          mkdir "$name"
          cp README.md LICENSE "target/$TARGET/release/$binary" "$name"
          tar -czf "dist/$name.tar.gz" "$name"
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
          merge-multiple: true
      - run: |
          sha256sum -- tfknot-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes \
            tfknot-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
