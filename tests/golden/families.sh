echo '-- a run can be cut anywhere, and is the same on the reference engine'
for rule in B2/S34H B4/S456L 2,3/3,4,6P 3D4555 tlife B026/S1 W110 StarWars Bosco Vote Bricks Balloons 313 Abacus Kites \
    Fredkin3 Fallski Critters Hodge; do
    life-soup --seed 5 --size 22 --grid torus -r $rule > soup.rle
    life-step soup.rle -n 7 > whole.rle
    life-step soup.rle -n 3 --threads 1 | life-step -n 4 --engine reference | cmp - whole.rle
    life-parse --info whole.rle | tail -n 1 | cut -f 1,4
done

echo '-- explained'
for rule in B2/S34H B4/S456L B346/S23P 3D3/3H B3/S2-i34q B03/S23 R1,C3,S3-7,B4-6,NWA15671991,012 table:WireWorld BBM Rug; do
    life-parse --explain $rule
done

echo '-- neighbours from a picture'
printf '1,2,1\n2,0,2\n1,2,1\n' > weights.csv
life-parse glider --neighbours weights.csv -r B3,9-10/S2,4 | tail -n 2
printf 'O..\n.O.\n..O\n' > diagonal.cells
life-parse glider --neighbours diagonal.cells | tail -n 2
printf 'OO\nOO\n' > even.cells
fails life-parse glider --neighbours even.cells
fails life-parse glider --neighbours weights.csv -r 313

echo "-- MCell's files"
life-parse wire-clock --grid plane:20x10 --to mcl | tee clock.mcl
life-step clock.mcl -n 3 | life-render
fails life-parse tri-glider --to mcl
fails life-parse glider-4555 --to cells
life-parse brain-ship --to cells

echo '-- parity survives a picture and a new grid'
life-step pent-glider -n 7 | life-parse --to cells 2> /dev/null | life-classify -r B346/S23P | cut -f 3,5-8
life-step tri-glider -n 2 | life-step --grid plane:21x19 -n 3 | life-classify --grid infinite | cut -f 3,5-8
fails life-step pent-glider --grid torus:9x9

echo '-- endings and soups'
life-classify glider-4555 brain-ship margolus-ship strobe-ship line-ship bug | cut -f 1,3,6-9,11,12 | cut -c 1-100
life-soup --all --size 2x2 -r 313 | life-classify | life-stats --format json | cut -d, -f1
life-soup --seed 1 --size 8x2 -r CCA
fails life-soup --size 4x4x4
fails life-soup --size 4x4 -r 'Rule 30'
fails life-soup -r B2/S34H --symmetry D8_1
life-step glider -r B3/S23:T5,0 -n 40 | life-render
