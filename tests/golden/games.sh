# Three games on a 4x4 board: one for each way that such a game can end.
board() { echo "$2" | sed 's/[01]/&,/g; s/,$//; s|,/|/|g' | tr / '\n' > "$1.csv"; }
board death 0011/0010/0100/1000
board stable 0001/0110/0100/1000
board oscillation 0011/0010/1100/1000

life-classify death.csv stable.csv oscillation.csv
for game in death stable oscillation; do
    echo "-- every step of $game, then the extra one"
    life-step $game.csv --to-end --every 1 | life-render | grep -v '^!' | paste -d / - - - -
done
life-classify death.csv stable.csv oscillation.csv | life-stats
life-soup --all --size 4x4 | life-classify | life-stats
