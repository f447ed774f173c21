#!/usr/bin/env bash
# Runs the tests of the two web pages in headless Chromium, or with an argument runs that script, such as speed.cjs.
# Needs the life tools, Node.js 20 and Chromium on PATH. $CHROMIUM can name another Chromium, and $FIREFOX the path of
# a Firefox to use in its place. $SITE can name the folder of `make web`, which is then tested in place of life-play.
set -euo pipefail
cd "$(dirname "$0")"
modules=$PWD/../../target/browser
[[ -d $modules/node_modules/playwright-core ]] || npm install --silent --no-save --prefix "$modules" playwright-core@1.64.1

export NODE_PATH=$modules/node_modules
CHROMIUM=$(command -v "${CHROMIUM:-chromium}")
export CHROMIUM
if [[ $# -gt 0 ]]; then
    node "$@"
else
    node --test --test-concurrency=1 --test-reporter=spec ./*.test.cjs
fi
