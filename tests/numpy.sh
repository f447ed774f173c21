#!/usr/bin/env bash
# Runs the recipe of docs/numpy.md. It needs Python with numpy, and the tools on PATH.
set -euo pipefail
recipe=$(sed -n '/^```python/,/^```$/p' "$(dirname "$0")/../docs/numpy.md" | sed '1d;$d')
[[ $recipe == *assert* ]]
"${PYTHON:-python3}" -c "$recipe"
