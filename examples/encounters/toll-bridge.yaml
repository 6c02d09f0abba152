# Two players against three scavengers and a warlord whose sheet is hidden until the end.
ruleset: aftermath
title: The toll bridge
options:
  board_radius: 6
  unseal_at_end: yes
fighters:
  - name: Ana
    side: party
    at: [-3, 0]
    sheet: {str: 15, dft: 18, spd: 18, hlh: 18, unarmed_combat: 80}
  - name: Bo
    side: party
    at: [-3, 1]
    sheet: {str: 24, dft: 15, spd: 14, hlh: 22, brawling: 85, armour: {4-12: 3}}
  - name: Scavenger
    side: toll
    count: 3
    control: bot
    at: [2, 0]
    sheet: {str: 10, hlh: 8, wl: 8, brawling: 45}
  - name: Warlord
    side: toll
    control: bot
    hidden: yes
    at: [4, 0]
    sheet:
      str: 24
      dft: 15
      spd: 14
      hlh: 22
      unarmed_combat: 70
      armour: {1-2: 6 rigid, 4-9: 4 rigid, all: 1}
