# Three players among the tables, against a crowd of eight bots.
ruleset: flurry
title: Tavern brawl
options:
  board_radius: 5
  blocked: [[-2, 2], [-1, -2], [1, 2], [2, -3], [4, -1]] # the tables
fighters:
  - name: Ana
    side: party
    at: [-2, 0]
    sheet: {bod: 6, health: 22, initiative: 2}
  - name: Bo
    side: party
    at: [-2, 1]
    sheet: {bod: 4, health: 28, armour: 1, damage_die: 1d8, speed: 4}
  - name: Chiyo
    side: party
    at: [-2, -1]
    sheet: {bod: 5, health: 18, weapon: yes, reach: 2}
  - name: Drunk
    side: regulars
    count: 8
    control: bot
    at: [3, 0]
    sheet: {bod: 4, attack_favour: -1, health: 8, damage_die: 1d4, initiative: -2}
