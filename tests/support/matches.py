"""Matches played with no server, into real chained records."""

from random import Random

from referee.errors import Refusal
from referee.games.seats import SEAT_BY_LETTER
from referee.log import chain
from referee.log.evidence import evidence_lines
from referee.log.signing import Signer
from referee.match.actions import read_action
from referee.match.decide import begin, decide
from referee.match.history import History
from referee.match.setups import prepare_setup
from referee.match.versions import ready_to_log
from referee.v1.log_pb2 import ROLE_ORGANISER, ROLE_PLAYER, Command, Record, RefusalRecord
from referee.v1.match_service_pb2 import CreateMatchRequest

MATCH_ID = "0123456789abcdef01234567"
SIGNER = Signer(bytes(range(32)))


def match_request(game="bash-and-smash", names=("Ann", "Bo"), decks=("", ""), **fields):
    players = [
        CreateMatchRequest.Player(name=name, deck=deck) for name, deck in zip(names, decks, strict=True)
    ]
    return CreateMatchRequest(game=game, players=players, **fields)


class LocalMatch:
    def __init__(self, request=None, seed=bytes(32), under=None):
        self.now = 1_000_000
        self.history = History()
        self.stored = []
        self.stored_refusals = []
        self._heads = [chain.Head(), chain.Head()]
        self._salts = Random(0)
        setup = prepare_setup(request or match_request(), MATCH_ID, seed, under)
        self.append(Command(role=ROLE_ORGANISER, begin=setup), begin(setup))

    @property
    def state(self):
        return self.history.latest

    def append(self, command, events):
        """Unjudged, as a cheating operator might."""
        record = Record(command=command, events=events)
        ready_to_log(self.state.setup if self.stored else command.begin, record)
        self.stored.append(self._link(0, record))
        self.history.add(record)

    def submit(self, command):
        """Raises Refusal."""
        self.append(command, decide(self.state, command, self.now))

    def command(self, seat, notation, **fields):
        return Command(role=ROLE_PLAYER, seat=seat, action=read_action(self.state.game, notation), **fields)

    def act(self, seat, notation):
        self.submit(self.command(seat, notation))

    def play(self, *lines):
        """Lines such as "a: hit 6"."""
        for line in lines:
            self.act(SEAT_BY_LETTER[line[0]], line[3:])
        return self

    def refusal(self, seat, notation):
        """What the action would be told, or None if it is legal. Nothing changes."""
        try:
            decide(self.state, self.command(seat, notation), self.now)
        except Refusal as refusal:
            return refusal.as_data()
        return None

    def log_refusal(self, seat, notation):
        head = self._heads[0]
        refused = self.refusal(seat, notation)
        refusal = RefusalRecord(
            command=self.command(seat, notation), refused=refused, after_seq=head.seq, after_hash=head.hash
        )
        ready_to_log(self.state.setup, refusal)
        self.stored_refusals.append(self._link(1, refusal))

    def legal(self, seat):
        return [action.notation for action in self.state.game.prompt(self.state.play, seat).legal]

    def play_randomly(self, rng, moves=None):
        """To the end, or for that many moves. Returns the (seat, notation) pairs."""
        played = []
        while self.state.result is None and len(played) != moves:
            seat = rng.choice(self.state.deciding)
            played.append((seat, rng.choice(self.legal(seat))))
            self.act(*played[-1])
        return played

    def receipt(self, seq, signer=SIGNER):
        command = self.history.records[seq - 1].command
        return signer.receipt(MATCH_ID, seq, self.stored[seq - 1][0], command.seat, command.action.notation)

    def evidence(self, signer=SIGNER):
        return b"".join(evidence_lines("match", MATCH_ID, self.stored, self.stored_refusals, signer))

    def _link(self, which, record):
        data, self._heads[which] = chain.extend(
            self._heads[which], record, self.now, self._salts.randbytes(16)
        )
        return self._heads[which].hash, data
