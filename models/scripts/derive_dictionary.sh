#!/usr/bin/env bash
# Derives models/ipadic/ipadic.tar.xz from Debian's mecab-ipadic package.
set -euo pipefail
models=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get download mecab-ipadic
dpkg -x mecab-ipadic_*.deb package
source=package/usr/share/mecab/dic/ipadic
mkdir ipadic
for name in char.def matrix.def unk.def; do
  iconv -f EUC-JP -t UTF-8 "$source/$name" >"ipadic/$name"
done
# Columns 12 and 13 are readings, which nothing here uses.
cat "$source"/*.csv | iconv -f EUC-JP -t UTF-8 | cut -d, -f1-11 >entries
# Text reaches the tokeniser in NFKC, where the usual spellings of 〜 and − are ~ and -.
grep -E '^[^,]*(〜|−)' entries | sed -e 's/〜/~/g' -e 's/−/-/g' >variants
cat entries variants >ipadic/entries.csv

tar --sort=name --mtime=@0 --owner=0 --group=0 -C ipadic -cf - . | xz -9e >"$models/ipadic/ipadic.tar.xz"
sed -n '/^License: BSD-3-Clause-with/,/^$/p' package/usr/share/doc/mecab-ipadic/copyright |
  sed -e 1d -e 's/^ \.\?//' >"$models/notices/ipadic.txt"
