# Two players in a taproom, against knives, a dog, and a crossbow behind the bar.
# The weapons' figures are House.
ruleset: flurry
title: Last orders
map: |
  # # # # # # # # # #
   # . C . . # . . > #
  # . b b b . # . . #
   # . . . t . + . . #
  # . o . . . # # # #
   # . . . D . t . . #
  # . . o . . ~ ~ o #
   # A . B . . . . . #
  # # / # # # # # # #
legend:
  b: bar (obstacle)
  o: table (obstacle)
  "~": spilt ale (rough)
  "+": cellar door
  "/": open street door
  ">": cellar steps (exit)
  C: Landlord
fighters:
  - {name: Ana, side: party, bod: 6, health: 24, weapons: Sabre 1d8 edged; Knife 1d4 range 4 thrown}
  - {name: Bo, side: party, bod: 5, health: 28, armour: 1, shield: yes, weapons: Cudgel 1d6+1}
  - {name: Thug, side: house, count: 2, control: bot, bod: 5, health: 12, weapons: Knife 1d6 edged}
  - {name: Dog, side: house, control: bot, body: beast, bod: 5, health: 9, weapons: Teeth 1d6}
  - name: Landlord
    side: house
    control: bot
    bod: 5
    health: 14
    weapons: Crossbow 1d8 range 10 shots 1 two-handed; Mallet 1d6
