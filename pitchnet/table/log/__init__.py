"""The signed, public log of one game, and the state that follows from it.

Everything here is the same for every reader: a player, a spectator, the referee and
`pitchnet verify`. It holds no secret and does no I/O.

opening   the terms and the players with which a game starts
entries   what an entry may say, and how it is signed
log       `Log`: takes entries in any order, and decides each step
state     `TableState`: the game between two steps, and what may come next
roster    who holds each seat, as seats change hands
votes     counting the ballots against a seat that keeps the table waiting
record    a log as a file
"""
