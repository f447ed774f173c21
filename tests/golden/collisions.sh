# Collisions, and collecting what they make. Users store the names of collisions, so their cells must never change.
life-soup --gliders 2 --all | life-classify --columns end | sort | uniq -c
life-soup --gliders 2 --all | cksum
life-soup --gliders 3 --seed 1 --count 1000 | cksum
life-soup --gliders 2 --target blinker --seed 1 --count 100 | cksum
life-diff <(life-soup --gliders 3 --seed 1 --count 8 --shard 8/8) <(life-soup --name gliders-3-1-7)

echo '== other ships, rules and tilings: each starts as just its bodies'
for ship in lwss hex-glider tri-glider glider-4555 strobe-ship; do
    life-soup --gliders 2 --ship $ship --seed 1 --count 20 | life-parse --info --columns rule,population | sort -u | head -n 1
done
life-soup --gliders 2 --all --rule HighLife | grep -c '!'

echo '== refusals'
fails life-soup --gliders 1
fails life-soup --gliders 2 --ship margolus-ship
fails life-soup --gliders 3 --all
fails life-soup --target block
fails life-soup --gliders 2 --grid torus:50x50
fails life-soup --gliders 2 --rule Seeds
fails life-soup --gliders 1 --target r-pentomino
fails life-soup --name gliders-2-target_block-1-0
life-parse block -o block.rle
fails life-soup --gliders 1 --target block.rle -o block.rle

echo '== --unique, on any number of threads'
life-soup --seed 1 --count 50 -o soups.rle
life-classify soups.rle --split --unique --threads 1 | tee finds.rle | grep -c '!'
life-classify soups.rle --split --unique --threads 4 | cmp - finds.rle
life-soup --gliders 2 --all | life-classify --unique | grep -c '!'

echo '== names in comparisons'
for test in apgcode=glider 'apgcode!=block' apgcode=xq4_163 rule=highlife 'kind=still life'; do
    echo "$test:" $(life-classify glider block replicator --max-generations 50 --keep "$test" | grep '^#N' | cut -c 4-)
done
for test in apgcode=gldier end=dead; do fails life-classify glider --keep $test 2>&1 | sed -n '1p;$p'; done

echo '== arranged oscillators run as they do alone'
life-parse queen-bee-shuttle pentadecathlon twin-bees-shuttle pulsar block -o parts.rle
life-edit parts.rle --arrange 3 | life-classify --columns end,generation,period
life-edit tri-p36-7 tri-p36-7 tri-p36-7 --arrange 2 | life-classify --columns end,generation,period
life-edit glider glider --merge
life-parse block --grid plane | fails life-edit --arrange 2
