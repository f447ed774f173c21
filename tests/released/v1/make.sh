#!/usr/bin/env bash
# Wrote the files of this folder, with the tools of the release 4e1c815 (format version 1) on PATH.
# The files stand for what users have stored, so they are never written again with newer tools.
set -euo pipefail
cd "$(dirname "$0")"

life-soup --seed 7 --size 12 | life-step -n 6 --every 3 > run.rle
{
    for rule in B36/S23:T14,10 B3/S23:K12*,10 B2-a/S12 345/2/4 B2/S34H B456/S45L B346/S23P R2,C0,S6-9,B7-8 \
        B03/S23 W110 LifeHistory BBM 313 3D4555; do
        life-soup --seed 7 --size 6 --rule "$rule" | life-step -n 3
    done
} > families.rle
life-edit glider --move 1e12,-5 | life-step -n 1e3 > far.rle
life-step gosper-gun -n 2^70 > huge.mc
life-parse acorn --to mc > small.mc

folder=$(mktemp -d)
printf '@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n1,2,0,1,0,2\n2,0,0,0,0,0\n' > "$folder/Fuse.rule"
printf 'x = 9, y = 1, rule = Fuse\nB8A!\n' | LIFE_PATH=$folder life-step > rule-file.rle
rm -r "$folder"

for format in tsv csv json; do
    life-soup --seed 7 --count 6 | life-classify --format $format > rows.$format
done
for shard in 1 2; do
    life-soup --seed 7 --count 12 --shard $shard/2 | life-classify | life-stats -o shard-$shard.json
done
life-stats shard-?.json -o total.json
{
    life-soup --seed 7 --count 2
    life-soup --seed 7 --size 9x5 --density 30%
    life-soup --seed 7 --symmetry D8_1
    life-soup --seed 7 --size 8 --symmetry C2_4
    life-soup --catagolue k_7
} > soups.rle
life-soup --all --size 2x2 > all.rle

for file in run.rle families.rle far.rle huge.mc small.mc rule-file.rle; do
    life-step $file -n 4 | life-parse --info
done > stepped.tsv
