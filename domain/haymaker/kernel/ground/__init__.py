"""What the board is made of: hexes, terrain, lines of sight, named places and ways to them."""
