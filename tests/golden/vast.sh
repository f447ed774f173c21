echo '-- the form of a record depends on the pattern, and not on the engine'
for pattern in acorn brain-ship hex-glider pent-glider margolus-ship strobe-ship wire-clock line-30; do
    cmp <(life-step $pattern -n 301 --engine tiles) <(life-step $pattern -n 301 --engine hashlife 2> /dev/null)
done
life-step glider -n 2^100 | tee far.mc | sed -n '1,5p;$p'
life-parse far.mc --info --format json
life-edit far.mc --move -2^98,-2^98 | tail -n 2

echo '-- a run can be cut anywhere'
cmp <(life-step gosper-gun -n 2^70 | life-step -n 2^70) <(life-step gosper-gun -n 2^71)

echo '-- macrocell comes back whole, and mixes with RLE in a stream'
for pattern in gosper-gun brain-ship rug; do
    cmp <(life-parse $pattern) <(life-parse $pattern --to mc | life-parse)
done
life-parse glider --to mc
life-parse glider far.mc blinker far.mc | life-parse --info | cut -f 1,4
sed 's/$/\r/' far.mc | life-parse | cmp - far.mc
{ echo 'Look at this:'; sed 's/^/> /' far.mc; } | life-parse | cmp - far.mc
head -n 20 far.mc | fails life-parse

echo '-- a vast pattern is drawn zoomed out, and never listed'
life-step gosper-gun -n 2^100 -o gun.mc
life-render gun.mc --fit 16x16
life-render gun.mc --view 0,0,36x9 | tail -n 9
life-render gun.mc -o gun.png
fails life-parse gun.mc --to rle
fails life-parse far.mc --to cells
fails life-classify gun.mc
life-classify far.mc | cut -f 3,6-8
life-step glider -n 2^100 --every 2^99 | life-render --follow --strip

echo '-- a bounded grid skips its cycles'
life-step glider --grid torus:7x9 -n 1e18 | tail -n 1
cmp <(life-step glider --grid torus:7x9 -n 1e18 | tail -n 1) <(life-step glider --grid torus:7x9 -n $((10 ** 18 % 252)) | tail -n 1)

echo '-- a rule file is found beside the pattern, and travels'
mkdir folder
printf '@RULE Fade\r\n@TABLE\r\nn_states:3\r\nneighborhood:oneDimensional\r\nsymmetries:none\r\n1,0,0,2 # fades\r\n' > folder/Fade.rule
printf 'x = 1, y = 1, rule = Fade\nA!\n' > folder/dot.rle
life-parse folder/dot.rle | life-parse --to mc | life-step
cat folder/dot.rle folder/Fade.rule | life-step | tail -n 1
cat folder/dot.rle folder/Fade.rule folder/dot.rle <(sed s/,2/,0/ folder/Fade.rule) | life-step | life-parse --info | cut -f 4
life-step -r folder/Fade.rule < folder/dot.rle | tail -n 1
echo 1,0,9,2 >> folder/Fade.rule
fails life-step folder/dot.rle
