# Two players cross open ground to a pump house, under a crossbow from behind the sandbags.
# The weapons' figures are House.
ruleset: aftermath
title: The pump house
map: |
       . . . # # #
      . . . . # . #
     . o . . . + . #
    . . . ~ . . # # #
   A . . ~ . G . s . .
  > . . o ~ . . . s L >
   B . . . ~ . . s . .
    . . . . ~ G . . .
     . . o . ~ . . .
      . . . . . o .
       . . . . . .
legend:
  o: oil drum (obstacle)
  s: sandbags (obstacle)
  "~": ditch (rough)
  "#": pump house (wall)
  ">": track (exit)
fighters:
  - name: Ana
    side: party
    sheet:
      dft: 18
      spd: 16
      hlh: 16
      weapons: Bow 1d10 range 15 score 65 two-handed; Knife score 50 length S second full
  - name: Bo
    side: party
    sheet:
      str: 20
      dft: 15
      spd: 14
      hlh: 18
      armour: {4-12: 3}
      weapons: Machete score 70 wdm 1.5 second average
  - name: Guard
    side: pump
    count: 2
    control: bot
    sheet: {str: 15, dft: 14, spd: 14, hlh: 12, weapons: Spear score 55 wdm 1.5 length L two-handed}
  - name: Lookout
    side: pump
    control: bot
    sheet:
      dft: 15
      spd: 14
      weapons: Crossbow 2d6 range 15 shots 1 score 65 two-handed; Club type C
