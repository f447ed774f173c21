echo '-- a closed pipe is no error'
life-soup --count 1e12 --seed 1 | life-step | life-parse | life-render | head -n 1
life-step blinker -n 1e12 --every 1 | life-parse --info | head -n 2

echo '-- a file can be its own input, and keeps its mode and its links'
life-parse blinker -o state.rle
chmod 640 state.rle
ln -s state.rle link.rle
life-step link.rle -o link.rle
tail -n 1 state.rle
ls -l state.rle link.rle | cut -c 1
ls -l state.rle | cut -c 1-10

life-parse block --info -o block.json
cat block.json
life-parse block -o /dev/null
fails life-parse block -o missing/block.rle

echo '-- an open descriptor is written to, not replaced'
echo earlier > log
life-parse blinker -o /dev/fd/1 >> log
{ echo before >&3; life-parse blinker -o /dev/fd/3; echo after >&3; } 3> shared.log
sed -n '1p;$p' log
sed -n '1p;2p;$p' shared.log

echo '-- a link to a file that does not exist yet is followed'
mkdir folder
ln -s real.rle folder/dangling.rle
life-parse blinker -o folder/dangling.rle
test -L folder/dangling.rle && tail -n 1 folder/real.rle
