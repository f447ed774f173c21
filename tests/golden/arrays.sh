# Writing arrays and workbooks, and choosing the columns of a table.
shape() { head -n 1 | LC_ALL=C sed 's/.*(\(.*\)).*/\1/'; }

life-soup --seed 1 --count 3000 --size 33x9 --grid plane -o soups.rle
life-parse soups.rle -o soups.npy
shape < soups.npy
life-diff soups.rle soups.npy
life-step soups.npy --to npy | life-diff - <(life-step soups.rle)
life-soup --seed 1 --size 10x4 --density 0.05 -o sparse.npy; shape < sparse.npy
life-step glider -n 8 --every 4 -o run.npy; shape < run.npy
life-diff run.npy <(life-step glider -n 8 --every 4) --ignore position
life-parse glider-4555 -o cube.npy; shape < cube.npy
life-parse tri-glider -o triangles.npy
life-diff tri-glider triangles.npy --ignore position

echo '== what an array cannot hold'
life-soup --seed 1 --size 3..4 --grid plane -o sizes.npy || echo "exit $?"
test ! -e sizes.npy
{ life-parse glider; echo '#INCOMPLETE: the program that wrote this has failed'; } | { life-step --to npy || true; } | wc -c

echo '== a workbook reads back, whatever its games are'
life-soup --seed 1 --count 12 --size 4 --grid plane | life-step --to-end --every 1 -o games.rle
life-render --strip games.rle -o games.xlsx
life-diff games.rle games.xlsx
life-diff --run games.xlsx
life-render --strip games.rle --to xlsx | cmp - games.xlsx
life-render glider -n 4 -o glider.xlsx
life-step glider -n 4 --every 1 | life-diff - glider.xlsx --ignore position
fails life-render glider-4555 -o cube.xlsx
life-soup --seed 1 --size 1100 | fails life-render -o large.xlsx

echo '== --columns'
life-classify glider pulsar --columns period,name,heat
life-classify glider --columns name,objects --format json
life-parse --list patterns gun --columns name --format csv
life-soup --all --size 2 | life-classify | life-stats --summary --columns games,death
fails life-classify glider --columns nmae
fails life-census --columns games
