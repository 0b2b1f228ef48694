"""Takes a match's or a tournament's evidence and views from the server, into the corpus."""

from corpus.cases import Case, Corpus, Views
from corpus.digests import VIEWERS, lenses
from corpus.envelopes import Envelope, split
from corpus.making import features
from corpus.making.decks import Format
from referee.v1.log_pb2 import Record
from referee.v1.tournament_pb2 import TournamentRecord
from referee_client import Referee


async def record(corpus: Corpus, organiser: Referee, name: str, evidence: bytes, agreed: Format) -> Case:
    found: set[str] = set()
    views: Views = {}
    for part_id, part in split(evidence).items():
        if b'"tournament"' in part.partition(b"\n")[0]:
            found.update(features.of_tournament(Envelope.read(part, TournamentRecord)))
            continue
        match = Envelope.read(part, Record)
        found.update(features.of_match(match, agreed))
        views[part_id] = {}
        for word, viewer in VIEWERS.items():
            # A look at a live match adds records, which the file doesn't have.
            steps = (await organiser.judging.review(part_id, viewer=viewer))[: len(match.records)]
            review = [step.SerializeToString() for step in steps]
            views[part_id][word] = [lens.digest(review) for lens in lenses(corpus.protocol)]
    case = Case(name, sorted(found), views)
    corpus.add(case, evidence)
    return case
