# Compares life-census with the pipeline. The arguments are the flags of life-soup, life-classify and life-stats.
same() {
    life-soup $1 | life-classify ${2-} | life-stats ${3-} --format json > pipeline.json 2> /dev/null
    life-census $* --threads 3 --format json 2> /dev/null | cmp - pipeline.json
    echo "same: $*"
}
same '--seed 1 --count 50'
same '--seed 1 --count 20 --size 8 -r B2/S/C3' '--max-generations 100'
same '--all --size 4x4'
same '--all --size 4x4 --grid torus' '' '--by population'
same '--all --size 4x4 --grid torus --shard 2/7'
same '--all --size 4x3 -r B2/S34H' '--max-generations 9'
same '--all --size 4x3 -r B017/S1 --grid torus' '' '--by population'
same '--all --size 3x3' '--max-growth 2'
same '--all --size 6 --symmetry C4_4 --grid torus'
same '--all --size 2..3 --rules B3/S23..B36/S238' '' '--by rule'
same '--seed 2 --count 700 --size 9 --grid torus --density 20%..40%:20%' '' '--by density'

await() { for _ in $(seq 3000); do "$@" && return; sleep 0.02; done; echo "timed out: $*"; exit 1; }
numbers() { sed 's/ [0-9][0-9,]* / N /g'; }
# Sends a signal to a census once it has saved other totals than those in `before`.
stop() {
    local signal=$1
    shift
    cp run.json before
    life-census "$@" -o run.json 2> said &
    await eval '! cmp -s run.json before'
    kill -"$signal" $!
    fails wait $! 2> /dev/null
    grep -v 'will take' said | numbers || true
}

echo '-- a census without end is saved, and resumed with the seed that it chose'
endless=(--count 1e15 --size 4 --grid plane)
: > run.json
stop KILL "${endless[@]}"
stop TERM "${endless[@]}"
grep -o '"series":"soup' run.json
grep -o '"repeats":[0-9]*' run.json

echo '-- its file is partial, and no other census takes it'
cp run.json before
fails life-stats run.json -o report.txt
fails life-census "${endless[@]}" --max-generations 50 -o run.json
fails life-census "${endless[@]}" --by size -o run.json
cmp run.json before

echo '-- totals that use symmetry list no soups until they are whole'
: > run.json
stop KILL --all --size 7x7
grep -o '"searches":.*' run.json

echo '-- finished totals are kept'
life-census --all --size 3 -o done.json
life-census --all --size 3 -o done.json
fails life-census --all --size 3 --grid torus -o done.json
fails life-census --all --size 3 --by population -o done.json
fails life-census --all --size 9
