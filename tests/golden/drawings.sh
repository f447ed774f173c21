echo '-- strips'
for game in '0011\n0010\n0100\n1000' '0001\n0110\n0100\n1000'; do printf "$game" | life-step --to-end --every 1; done | life-render --strip
life-step glider -n 6 --every 1 | life-render --strip --fit 40x10
life-step glider -n 8 --every 4 | life-render --strip --follow

echo '-- plots'
life-step blinker r-pentomino -n 60 --every 1 | life-render --plot --fit 50x10 --style braille
life-render block --plot --fit 40x8

echo '-- shapes'
life-render hex-glider tri-glider pent-glider --style blocks
life-step rug -n 30 | life-render --view -15,-15,20x4

echo '-- mistakes'
fails life-render glider --plot -o plot.gif
fails life-render glider --play
fails life-render glider hex-glider -o mixed.gif
fails life-render glider --cell-size 4000000000 -o huge.gif
fails life-render --to gif < /dev/null
life-render glider --fps 5 --yaw 10 > /dev/null
ls -A
