#!/usr/bin/env bash
# Runs each fuzz target with these flags of libFuzzer, from seeds that the tools on PATH make.
set -euo pipefail
cd "$(dirname "$0")"
# The targets use the versions of the dependencies that the tools do.
cp ../../Cargo.lock .
host=$(rustc --print host-tuple)
coverage=(level=4 inline-8bit-counters pc-table)
RUSTFLAGS="-Cpasses=sancov-module ${coverage[*]/#/-Cllvm-args=-sanitizer-coverage-}" \
    cargo build --target "$host" --target-dir ../../target/fuzz
mkdir -p artifacts corpus/{board,import,pattern,rule,rule_file,search,stats,workbook}

life-parse --list patterns | tail -n +2 | cut -f 1 | while read -r name; do
    for format in rle cells life105 life106 csv mcl mc; do
        life-parse "$name" --to $format -o "corpus/pattern/$name-$format" 2> /dev/null || true
    done
done
echo xq4_6frc > corpus/pattern/apgcode
life-step gosper-gun -n 2^70 | gzip > corpus/pattern/vast

life-step glider -n 2 --every 1 | life-render --strip -o strip.csv
{ echo; cat strip.csv; } > corpus/board/strip
rm strip.csv
printf 'X\nStart:\n2 3\nO X O\nX X O\n' > corpus/board/letters
printf '\ngrid = [[0, 1], [1, 1]]\n' > corpus/board/list
printf '\n| a | b |\n|---|---|\n| x |   |\n| x | x |\n' > corpus/board/markdown
printf '\nx,y\n1,-2\n' > corpus/board/points

cp ../../tests/boards/* corpus/import
life-render glider --cell-size 8 -o corpus/import/glider.png
life-parse glider --to npy > corpus/import/glider.npy 2> /dev/null
printf 'P2\n2 2\n255\n0 255 255 0\n' > corpus/import/grey.pgm
unzip -p ../../tests/boards/row.xlsx xl/worksheets/sheet1.xml > corpus/workbook/xlsx
unzip -p ../../tests/boards/frame.ods content.xml > corpus/workbook/ods

count=0
{ life-parse --list rules | cut -f 2; printf '%s\n' LifeSuper B3/S23:{K8*+1\,6,T9+2\,4,C5\,6,S7}; } | while read -r rule; do
    printf %s "$rule" > "corpus/rule/$((count += 1))"
done

printf '@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\nvar a={0,1}\n1,2,a,a,0,a\n@COLORS\n1 9 9 9\n' > corpus/rule_file/table
printf '@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n' > corpus/rule_file/tree

printf '.OOO?\nO??O?\n\n?????\n?????\n' > corpus/search/known
gzip -d < ../../tests/golden/search-v1.state > corpus/search/state

for format in tsv csv json; do
    life-soup --seed 1 --count 6 --shard 1/2 | life-classify --format $format > corpus/stats/$format
done
life-stats corpus/stats/tsv --format json > corpus/stats/totals 2> /dev/null || true

status=0
for target in board import pattern rule rule_file search stats workbook; do
    case $target in import | workbook) max_bytes=8000 ;; *) max_bytes=2000 ;; esac
    ../../target/fuzz/"$host"/debug/$target "$@" -timeout=60 -rss_limit_mb=4000 -max_len=$max_bytes -verbosity=0 \
        -artifact_prefix=artifacts/ corpus/$target || status=1
done
exit $status
