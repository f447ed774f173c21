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
