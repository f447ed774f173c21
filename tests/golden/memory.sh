echo '-- a pattern that outgrows its memory says how far it got'
for engine in auto tiles hashlife; do
    life-soup --seed 1 --size 64 --rule seeds | fails life-step -n 1e9 --max-memory 200K --engine $engine 2>&1 |
        sed 's/generation [0-9]*/generation N/'
done

echo '-- HashLife collects its garbage to keep to a limit, and gives the same cells'
cmp <(life-step lidka -n 30000 --engine hashlife --max-memory 2M) <(life-step lidka -n 30000 --engine tiles)

echo '-- the limit also covers reading and classifying'
printf 'x = 1, y = 1\n4000000000o!\n' > long.rle
fails life-step long.rle --max-memory 30M -o never.rle
fails life-classify long.rle --max-memory 30M -o never.tsv

echo '-- when the system has no more memory there is a message, and no file is left'
if (ulimit -v 400000) 2> /dev/null; then
    (ulimit -v 400000; fails life-parse long.rle -o never.rle) > said 2>&1
    diff said <(printf 'life-parse: out of memory: the system has no more to give\nexit 1\n')
fi
find . -name '.life-*' -o -name 'never.*'
