"""What a club adds to the lobby: members, a ladder and a referee. Settings turn each on."""
