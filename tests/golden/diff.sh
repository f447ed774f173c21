# life-diff: its reports on each tiling, its exit codes, and records too large to expand.
for name in glider hex-glider tri-glider pent-glider glider-4555 brain-ship margolus-ship wolfram-30; do
    life-step $name -n 6 --every 2 | life-diff --run
    life-step $name | fails life-diff $name -
done

echo '== a wrong cell in a pattern that only a quadtree holds'
life-step gosper-gun -n 2^100 -o far.mc
printf '#CXRLE Pos=1000,0\no!' | life-edit far.mc - --merge | fails life-diff far.mc -
life-edit far.mc --turn 90 --move 2^70,3 | life-diff far.mc - --ignore position,orientation
life-step gosper-gun -n 2^100 --every 2^98 | life-diff --run

echo '== a turned pattern, and a move around a torus'
life-edit lwss --turn 90 | fails life-diff lwss -
life-parse glider --grid torus:8x8 -o torus.rle
life-edit torus.rle --move 4,4 | life-diff torus.rle - --ignore position

echo '== streams of different lengths'
life-step glider -n 2 --every 1 -o three.rle
fails life-diff three.rle glider
fails life-diff glider three.rle

echo '== trouble'
fails life-diff glider
fails life-diff - -
fails life-diff glider no-such-file.rle
fails life-diff --run < /dev/null
life-diff --run glider
{ life-step glider -n 5; life-step glider -n 3; } | fails life-diff --run
{ life-parse glider; echo '#INCOMPLETE: the program that wrote this has failed'; } | fails life-diff three.rle -
printf '#Life 1.06\n5 0\n' | fails life-diff --run --grid torus:5x5 --zero-based

echo '== a difference is one even if nobody reads about it'
{ sleep 0.2; life-diff glider block || echo "exit $?" >&2; } | true

echo '== in a run, an empty line ends a board of any shape, a picture and a list'
for run in '0,0,0,0\n1,1,1,0\n0,0,0,0\n\n0,1,0,0\n0,1,0,0\n0,@,0,0\n' '...\nOOO\n...\n\n\n.O.\n.O.\n.@.\n\n' \
    '...\n###\n...\n\n.#.\n.#.\n.@.\n' '1 2\n2 2\n3 2\n\n2 1\n2 2\n2 @\n'; do
    case $run in 0*) marks=(1 0) ;; *O*) marks=(O .) ;; *#*) marks=('#' .) ;; *) marks=(3 4) ;; esac
    printf "${run/@/${marks[0]}}" | life-diff --run
    printf "${run/@/${marks[1]}}" | fails life-diff --run | sed -n '1p;$p'
done
printf '1,2\n2,2\n3,2\n\n2,1\n2,3\n' | life-parse

echo '== a number that touches the last board, and captions in place of names'
printf 't=0,,,,t=1,,,\n0,0,0,,0,0,0,\n0,1,0,-->,0,0,0,2\n0,0,0,,0,0,0,\n' > game.csv
life-diff --run game.csv
life-render --strip game.csv -o game-again.csv
grep -c -- '->' game-again.csv

echo '== a crowded torus is compared at once'
full() { life-soup --size 300 --density 1 --grid torus --seed 1 | life-parse --to csv | sed "$1"; }
full '9s/1/0/;200s/1/0/' 2> /dev/null > first.csv
full '9s/1/0/;290s/1/0/' 2> /dev/null | fails life-diff first.csv - --grid torus --ignore position,orientation | tail -n 1
