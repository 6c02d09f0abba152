"""Plans: what a fighter keeps doing without anyone being asked."""
