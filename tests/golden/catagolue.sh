# The cells of a named soup must never change, so each has a checksum here.
for symmetry in C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4 8x32 4x64 2x128 1x256; do
    life-soup --catagolue k_a-b --symmetry $symmetry > soup.rle
    name=$(sed -n 's/^#N //p' soup.rle)
    life-soup --name "$name" | cmp - soup.rle
    echo "$name $(cksum < soup.rle)"
done
life-soup --catagolue l_a --symmetry C2_2 | cksum

echo '-- the shards of a symmetric search are tracked'
life-soup --catagolue k --symmetry D8_1 --count 4 --shard 1/2 | life-classify | life-stats -o 1.json
life-stats 1.json 2>&1 > /dev/null || echo "exit $?"

echo "-- apgsearch's own orientation, which agrees with lifelib's hashsoup for every symmetry"
for symmetry in '' _C2_1 _C2_2 _C2_4 _C4_1 _C4_4 _D2_+1 _D2_+2 _D2_x _D4_+1 _D4_+2 _D4_+4 _D4_x1 _D4_x4 _D8_1 _D8_4 _8x32 _4x64 _2x128 _1x256; do
    echo "apgsearch$symmetry $(life-soup --name "apgsearch$symmetry-k_a-b-0" | cksum)"
done

echo '-- a hexagonal rule gets that orientation, and a stored name keeps its cells'
life-soup --catagolue k_a-b -r B2/S34H | tee soup.rle
life-soup --name apgsearch-k_a-b-0 -r B2/S34H | cmp - soup.rle
life-soup --name catagolue-k_a-b-0 -r B2/S34H | life-parse -r Life | cksum
life-soup --catagolue k -r B2/S34H --count 4 --shard 1/2 | life-classify | life-stats -o hex.json
life-stats hex.json 2>&1 > /dev/null || echo "exit $?"
