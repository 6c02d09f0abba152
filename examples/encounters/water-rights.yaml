# A duel for two players: a fast wrestler against a strong brawler in a helmet and leathers.
ruleset: aftermath
title: Water rights
fighters:
  - name: Ana
    side: farm
    at: [-1, 0]
    sheet: {str: 14, dft: 18, spd: 16, hlh: 15, unarmed_combat: 70}
  - name: Bo
    side: convoy
    at: [1, 0]
    sheet:
      str: 22
      dft: 15
      spd: 14
      hlh: 20
      brawling: 80
      armour: {1: 5 rigid, 4-12: 2}
