"""Where a club plugs into the lobby. As they stand, the hooks are an open lobby with no memory."""

from pitchnet.wire.greeting import Hello
from pitchnet.wire.hall import Ladder, Receipt, Upload
from pitchnet_lobby.peer import Peer


class Hooks:
    def referee_key(self) -> bytes | None:
        return None

    async def admit(self, peer: Peer, hello: Hello) -> None:
        """Raise `RefusedError` to keep a proven key out."""

    def page(self, path: str) -> tuple[str, str] | None:
        """The content type and text of a web page, if there is one at this path."""
        return None

    def entered_hall(self, peer: Peer) -> None:
        pass

    def left_hall(self, peer: Peer) -> None:
        pass

    def ladder(self) -> Ladder:
        return Ladder()

    def upload(self, peer: Peer, piece: Upload) -> None:
        if piece.last:
            peer.tell(Receipt(piece.table, "refused", "This lobby keeps no ladder."))
