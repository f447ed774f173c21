# Starts a command in the background, with job control on so that the shell does not make it ignore SIGINT.
start() { set -m; "$@" 2> said & set +m; }
# Waits for at most a minute until a command succeeds.
await() { for _ in $(seq 3000); do "$@" && return; sleep 0.02; done; echo "timed out: $*"; exit 1; }
is_writing() { [[ -n $(find . -name '.life-*' "$@") ]]; }
has_ended() { ! is_writing; }
# Waits until the job has opened its output, and then a little more, so that its run is under way.
settle() { await is_writing; sleep 0.5; }
# The shell itself reports a job that died of a signal, and gives up if that was SIGINT unless it is trapped.
reap() { trap : INT; fails wait $! 2> /dev/null; trap - INT; }
stop() { kill -"$1" $!; reap; sed 's/generation [0-9]*/generation N/' said; }
generations() { life-parse --info "$1" | tail -n +2 | cut -f 3 | sed 's/^[1-9][0-9]*$/N/' | paste -s -d ' ' -; }
soups() { life-soup --seed 1 --size 256 --grid torus --rule 34/34 "$@"; }
soups -o one.rle

echo '-- an interrupted run in place keeps the records that are done, the current one, and the rest'
{ life-parse block; soups --count 3; } > four.rle
start life-step four.rle -n 1e15 -o four.rle; settle; stop INT
generations four.rle
cmp <(life-parse four.rle | sed -n '/^#N soup.*-1$/,$p') <(soups --count 3 | sed -n '/^#N soup.*-1$/,$p')

echo '-- what it reached is exact'
start life-step one.rle -n 1e15 --every 1e14 -o reached.rle; settle; stop TERM
generation=$(life-parse reached.rle --info | tail -n 1 | cut -f 3)
cmp reached.rle <(life-step one.rle -n "$generation" --every 1e14)

echo '-- a hang-up is an interruption, and two signals in quick succession are one'
start life-step one.rle -n 1e15 -o hup.rle; settle; stop HUP
start life-step one.rle -n 1e15 -o twice.rle; settle; kill -TERM $! $! 2> /dev/null; reap
generations hup.rle
generations twice.rle

echo '-- an ignored signal stays ignored'
(trap '' HUP; exec life-step one.rle -n 1e15 -o nohup.rle 2> said) &
settle; kill -HUP $!; sleep 0.3
[[ ! -e nohup.rle ]] && stop TERM

echo '-- a pipe that has ended is as good as a file'
cp one.rle piped.rle
start life-step <(cat piped.rle) -n 1e15 -o piped.rle; settle; stop TERM > stopped; sed "s|/dev/fd/[0-9]*|PIPE|" stopped
generations piped.rle

echo '-- a pipe that has not ended never replaces a file'
cp one.rle kept.rle
mkfifo open
exec 3<> open
life-parse glider >&3
start life-step kept.rle open -n 1e15 -o kept.rle; settle; stop TERM
cmp one.rle kept.rle
generations kept.partial.rle

echo '-- nor do totals that were cut short replace their own input'
life-soup --seed 1 --count 3 | life-classify | life-stats -o total.json
cp total.json total.before
start life-stats open total.json -o total.json; settle; stop TERM
cmp total.json total.before
exec 3>&-

echo '-- any other tool leaves no half-written file'
for signal in TERM HUP; do
    start life-soup --seed 1 --count 1e15 --size 4 -o endless.rle
    await is_writing -size +0
    stop $signal
done
find . -name '.life-*' -o -name endless.rle

echo '-- the search for an ending can be interrupted, and the pattern is kept'
cp one.rle ending.rle
start life-step ending.rle --to-end -n 1e15 -o ending.rle; settle; stop INT
cmp one.rle ending.rle

echo '-- a signal that also ends the writer of a pipe never lets part of the input replace a file'
life-parse block glider > both.rle
for tool in life-step life-edit; do
    for attempt in 1 2 3 4 5 6 7 8; do
        cp both.rle raced.rle
        start bash -c "{ life-parse block; exec sleep 9; } | $tool $([[ $tool == life-edit ]] && echo --flip x) -o raced.rle"
        await is_writing
        sleep 0.1; kill -INT -- -$!; reap > /dev/null
        await has_ended
        cmp both.rle raced.rle
    done
done

echo '-- life-play keeps its pattern if a later record is bad, or the format cannot hold it'
{ life-parse glider; printf 'x = 1, y = 1, rule = nonsense\no!\n'; } > later.rle
start life-play later.rle --no-open -o played.rle; settle; kill -TERM $!; reap
life-parse played.rle --to apgcode
start life-play glider-4555 --no-open -o played.cells > rescued.rle; settle; kill -TERM $!; reap
tail -n 1 said
cmp rescued.rle <(life-parse glider-4555)

echo '-- life-play goes on with the file of -o, and rescues what it cannot put in place'
life-parse hex-glider -o drawing.rle
start life-play --no-open --rule B2/S35H -o drawing.rle < /dev/null; settle; kill -TERM $!; reap
cmp drawing.rle <(life-parse hex-glider)
mkdir gone
TMPDIR=. start life-play glider --no-open -o gone/mine.rle > rescued.rle; settle; rm -r gone; kill -TERM $!; reap
cmp rescued.rle <(life-parse glider)

echo '-- Ctrl-C stops the script that runs a tool'
start bash -c 'life-step one.rle -n 1e15 -o script.rle; echo went on'; settle; kill -INT -- -$!; reap
