# A d20 game of your own, under Freeform: two adventurers meet a barrow's skeletons and its wight.
ruleset: freeform
title: The barrow door
options:
  initiative: 1d20+DEX
  board_radius: 5
  terrain:
    - {kind: obstacle, label: tomb, hexes: [[0, 0], [0, 1]]}
    - {kind: rough, label: fallen stones, hexes: [[0, -2], [1, -2], [0, -3]]}
    - {kind: exit, label: stairs, hexes: [[-5, 2], [-5, 3]]}
effects:
  - {name: Grave chill, modifier: -2, rounds: 2, prepared: yes}
fighters:
  - name: Fighter
    side: party
    at: [-3, 1]
    sheet:
      health: 26
      numbers: {AC: 17, STR: 3, DEX: 0}
      attacks:
        - {name: Longsword, roll: 1d20+STR+2, defence: AC, damage: 1d8+STR}
  - name: Scout
    side: party
    control: bot
    at: [-4, 2]
    sheet:
      health: 18
      numbers: {AC: 14, DEX: 3}
      attacks:
        - {name: Shortbow, roll: 1d20+DEX+2, defence: AC, damage: 1d6+DEX, range: 16}
        - {name: Dagger, roll: 1d20+DEX+2, defence: AC, damage: 1d4+DEX}
  - name: Skeleton
    side: barrow
    count: 2
    control: bot
    at: [2, -1]
    sheet:
      health: 9
      numbers: {AC: 12, DEX: 1}
      attacks: "Rusty blade: 1d20+3 vs AC, 1d6+1"
  - name: Wight
    side: barrow
    control: bot
    at: [4, -2]
    sheet:
      health: 22
      speed: 5
      numbers: {AC: 13, DEX: 0}
      attacks: "Cold hand: 1d20+4 vs AC, 2d4+1"
