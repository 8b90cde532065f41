"""Past games: what each record says about this player, and the statistics over them."""
