# Two players face each other across a stream: a bow against a spear.
# The weapons' figures are House.
ruleset: flurry
title: The ford
map: |
       . . . ~ ~ .
      . o . ~ ~ . .
     . . . . ~ ~ o .
    . . o . ~ ~ . . .
   . . . . . ~ . . o .
  > A . . . . . . . B >
   . o . . ~ . . . . .
    . . . ~ ~ . o . .
     . # # ~ ~ . . .
      . # . ~ ~ o .
       . . ~ ~ . .
legend:
  o: boulder (obstacle)
  "~": stream (rough)
  "#": ruined mill (wall)
  ">": road (exit)
fighters:
  - name: Ana
    side: west
    sheet: {bod: 6, health: 32, weapons: Bow 1d10 range 10 two-handed; Axe 1d8+1 edged}
  - name: Bo
    side: east
    sheet: {bod: 4, health: 20, weapons: Spear 1d6 reach 2}
