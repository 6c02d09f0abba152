# One player against a trained bot: kicks, grapples and throws under Aftermath.
ruleset: aftermath
title: The dojo
options:
  board_radius: 4
fighters:
  - name: Ana
    side: red
    at: [-1, 0]
    sheet: {str: 15, dft: 16, spd: 16, hlh: 16, unarmed_combat: 75}
  - name: Sensei
    side: blue
    control: bot
    at: [1, 0]
    sheet: {str: 15, dft: 15, spd: 16, hlh: 14, wl: 18, unarmed_combat: 75}
