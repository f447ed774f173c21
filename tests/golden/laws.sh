same() { cmp "$2" "$3" && echo "same: $1"; }

for grid in infinite plane torus; do
    life-soup --seed 5 --size 61x47 --count 2 --rule 23/36 --grid $grid > soups
    life-step -n 105 soups > whole
    same "two runs and one, $grid" whole <(life-step -n 2 soups | life-step -n 103)
    same "the reference engine, $grid" whole <(life-step -n 105 --engine reference soups)
    same "no generations, $grid" soups <(life-step -n 0 soups)
done

life-soup --seed 5 --size 1200x900 > large
same 'any number of threads' <(life-step -n 200 --threads 1 large) <(life-step -n 200 --threads 3 large)
for cap in baseline avx2; do
    same "the instruction set $cap" <(life-step -n 200 large) <(LIFE_SIMD=$cap life-step -n 200 large)
done
LIFE_SIMD=sse fails life-step glider
same 'operands and cat' <(life-step glider acorn) <({ life-parse glider; life-parse acorn; } | life-step)

frames() { life-step acorn -n 300 --every 100; }
shapes() { life-parse | grep -v '^#'; }
for format in rle cells life105 life106; do
    same "through $format" <(frames | shapes) <(frames | life-parse --to $format 2> /dev/null | shapes)
done
same 'through pictures' <(frames | shapes) <(frames | life-render | shapes)
printf '0,0,0,0\n0,1,1,0\n0,0,0,0\n' > board.csv
same 'through csv' board.csv <(life-parse board.csv | life-parse --to csv)
