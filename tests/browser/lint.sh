#!/usr/bin/env bash
# Checks the types of the pages' JavaScript, and lints it and the browser tests. Needs Node.js 20.
set -euo pipefail
cd "$(dirname "$0")/../.."
web=crates/life-web/src
work=target/lint
[[ -x $work/node_modules/.bin/oxlint ]] || npm install --silent --no-save --prefix $work typescript@5.9.3 oxlint@1.99.0
PATH=$PWD/$work/node_modules/.bin:$PATH

# The scripts are checked as the browser gets them, which is after life-web has joined some of them.
rm -rf $work/pages
cp -r $web/play $work/pages
cp -r $web/static $work/pages
cat $web/drawing/{canvas,flat,cubes,gestures}.js > $work/pages/drawing.js
echo 'const { settings, frames } = /** @type {Replay} */ (JSON.parse(""));' |
    cat - $work/pages/drawing.js $web/replay/page.js > $work/pages/replay.js

tsc --noEmit --checkJs --strict --skipLibCheck --target es2022 --module es2022 $work/pages/{.,static}/*.js
oxlint --deny-warnings --no-ignore $work/pages/{.,static}/*.js tests/browser/*.cjs
