# One player against an evenly matched bot: the quickest way to learn Flurry.
ruleset: flurry
title: Sparring
fighters:
  - name: Ana
    side: red
    sheet: {bod: 5, health: 20}
  - name: Coach
    side: blue
    control: bot
    sheet: {bod: 4, health: 20}
