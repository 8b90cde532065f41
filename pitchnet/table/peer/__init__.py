"""One client's part in a table: joining it, signing its own entries, and syncing the log.

Start with `table`. A `Table` is in one of three states, each a subclass of `PeerState`:

guest          `Guest`: knocking at another's table, until its game starts
waiting_room   `WaitingRoom`: arranging the seats of one's own table, until its game starts
sitting        `Sitting`: playing or watching a game that has started

What goes in and out:

setup          how a client comes to a table
messages       what clients say to each other
notes          what a client writes to its journal
snapshot       what a screen shows

What all three states share:

peer_state     `PeerState`: what `Table` asks of each state
mailbox        who is in reach, and the output that is waiting to be stored and sent
seat_request   what this client asks for when it knocks, and any refusal
rate_limit     how often a peer may make this client work

The parts of a `Sitting`:

log_sync       keeps every client's log the same
signer         signs this client's entries
own_moves      offers the player a turn, and plays, undoes or asks to take back a move
absences       whom the table is waiting for, and since when
latecomers     answers knocks during the game, and gives out bots' seats
restart_wait   keeps a restarted client from signing until it has seen the others' logs
take_back      gathers everyone's consent to a take-back
hints          tells the table who has taken hints
"""
