life-classify block blinker glider schick-engine diehard pi-heptomino r-pentomino gosper-gun simkin-gun blinker-puffer
life-classify glider r-pentomino --format json
life-classify glider --grid torus:8x8 --format csv

echo '-- a common period that is longer than the run'
for object in twin-bees-shuttle tumbler pentadecathlon; do
    life-parse $object --to life106 2> /dev/null | awk -v far=$((100 * ${#object})) '!/^#/ { print $1 + far, $2 }'
done | life-classify --max-generations 1000 | cut -f 3-6

echo '-- an exploding rule does not stop a search'
life-soup --seed 1 --count 2 --rule seeds | life-classify --max-growth 5000

echo '-- to the end'
life-step r-pentomino diehard glider gosper-gun --to-end | life-parse --info
life-step acorn --to-end -n 100 | life-parse --info

echo '-- apgcodes'
life-step glider pulsar lwss -n 1 | life-parse --to apgcode
printf '0,1,0\n0,0,1\n1,1,1\n' | life-parse --to apgcode
echo '2o$o!' | fails life-parse --to apgcode
fails life-parse r-pentomino --to apgcode

echo '-- keep'
life-soup --catagolue speed --count 100 | life-classify --keep xq4_6frc --keep death | life-parse --info
life-soup --all --size 2x2 | life-classify --keep xs4_33 | grep -c '^#N'

life-classify r-pentomino --keep xq4_163 | grep '^#N'

echo '-- the rows before bad input are written'
fails life-classify block nothing-at-all glider

echo '-- a limit that has no flag is named, with the generation reached'
printf '#CXRLE Pos=999999999999999900,0\nb2o$2o$bo!' > edge.rle
life-classify edge.rle --identify 2> warning | cut -f 3,5,10,30
cat warning
life-classify edge.rle --keep mixed 2>&1
life-edit block --move 2^70,0 | life-edit block - --merge | life-classify 2> warning | cut -f 3,5,10
cat warning
