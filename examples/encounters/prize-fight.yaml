# A duel for two players: a quick striker against an armoured slugger.
ruleset: flurry
title: The prize fight
options:
  board_radius: 3
fighters:
  - name: Ana
    side: red
    sheet: {bod: 6, health: 25, initiative: 3, speed: 6}
  - name: Bo
    side: blue
    sheet: {bod: 4, health: 18, armour: 1, damage_die: 1d8, speed: 4}
