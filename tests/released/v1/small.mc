[M2] (life-tools)
#R B3/S23
#N acorn
#O Charles Corderman
#C Methuselah that settles at generation 5206 with 633 cells: it grows from seven.
$$$$$$$.*$
...*$**..***$
4 0 1 0 2
#C end
