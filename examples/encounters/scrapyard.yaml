# Two players break into a scrapyard that is kept by a man with a pipe and his two dogs.
# The weapons' figures are House.
ruleset: aftermath
title: The scrapyard
map: |
  # # # # # # # # # # #
   # . . . . . # . K . #
  # . w w . . # . . . #
   # . . . d . # + # # #
  # . . ~ ~ . . . . . #
   # . . . ~ . w . d . #
  # . w . . . . w . . #
   # . . A . B . . . . #
  # # # # > > # # # # #
legend:
  w: wrecked car (obstacle)
  "~": scrap heap (rough)
  "+": shed door
  ">": gate (exit)
fighters:
  - name: Ana
    side: party
    sheet: {str: 15, dft: 18, spd: 16, hlh: 16, weapons: Knife score 70 length S second full}
  - name: Bo
    side: party
    sheet:
      str: 20
      dft: 14
      hlh: 18
      weapons: Fire axe score 60 wdm 1.5 type B
      shield: {value: 3, locations: 4-9}
  - name: Dog
    side: yard
    count: 2
    control: bot
    sheet: {body: beast, str: 12, dft: 16, spd: 20, hlh: 8, weapons: Teeth score 60 wdm 1.5}
  - name: Keeper
    side: yard
    control: bot
    sheet: {str: 18, hlh: 16, armour: {4-12: 2}, weapons: Iron pipe score 60 wdm 1.5 type C}
