"""The ranking of trumps on card codes, for checks that must share no logic with the engine."""

JOKERS = ("HJ", "LJ")


def trumps_and_points(rules, suit):
    """Return the trumps, highest first, and the card that carries each point in play."""
    off = dict(zip("CDHS", "SHDC", strict=True))[suit]
    ranking = (
        f"A{suit} A{off}:off_ace K{suit} Q{suit} J{suit}:jack J{off}:off_jack HJ:high_joker "
        f"LJ:low_joker T{suit}:ten 9{suit}:nine 8{suit} 7{suit} 6{suit} 5{suit}:five "
        f"5{off}:off_five 4{suit} 3{suit}:three 3{off}:off_three 2{suit}"
    )
    rows = [word.partition(":")[::2] for word in ranking.split()]
    trumps = [
        card
        for card, name in rows
        if name in rules.points or (card[1] == suit and card[0] in rules.ranks)
    ]
    if rules.jokers == "lowest":
        trumps.sort(key=lambda card: card in JOKERS)
    return trumps, {name: card for card, name in rows if name in rules.points}
