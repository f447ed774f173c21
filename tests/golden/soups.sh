# Users store seeds, so these soups must never change.
life-soup --seed 1 --count 2
life-soup --seed 2^40 --size 70x2 --density 30%
life-soup --seed 1 --size 5x3 --density 1 --grid torus
life-soup --seed 1 --size 3 --density 0 --rule B36/S23:P8,8

echo '-- a soup does not depend on how many are made'
life-soup --seed 9 --size 4 --count 3 | sed -n 5,8p
life-soup --seed 9 --size 4 --count 2 | sed -n 5,8p

echo '-- a seed that was picked is in the name'
life-soup > picked
life-soup --seed "$(sed -n 's/^#N soup-\([0-9]*\)-0$/\1/p' picked)" | cmp - picked && echo 'made again'

echo '-- other series'
life-soup --seed 1 --size 8 --symmetry D4_+1
life-soup --catagolue speed
life-soup --all --size 3x2 --shard 64/64
life-soup --name all-3x2-11 --grid torus
life-soup --all --size 8x8 --shard 2^62/2^62 | grep '^#[NC] '
fails life-soup --all --size 6x6
fails life-soup --all
fails life-soup --shard 1/2
fails life-soup --size 8x6 --symmetry D8_4
fails life-soup --name glider
