"""Finds a figure that the person claims and asks to have confirmed, wherever the request stands."""

import re

from agents.data_scientist.planner import claims
from agents.data_scientist.planner.pieces import Piece, read_piece
from agents.data_scientist.rows import Records

_CONFIRMS = (
    r"confirm\w*|verify|(?:double |fact )?check|correct|true|accurate|agreed?|(?<!all )right(?! now| for)"
    r"|say (?:yes|so)|yes or no|(?:is|was|did|have)nt (?:it|i)"
)
_INLINE = re.compile(
    r"^(?:(?:please|pls|just|(?:can|could) you) )*(?:confirm|verify|double check)(?: that)? "
    r"| (?:right|correct|yes|(?:please |pls )?confirm(?: please| pls)?)$"
)
_REPORTED = re.compile(
    r"^(?:i|ive|im) (?:(?:have|had|been|just|already|keep) )*(?:wrote|written|put|told|tell\w*|said|saying|reported"
    r"|claim\w+|bragg\w+|boast\w+|posted|noted)(?:(?: [a-z]+){0,6}? that|(?: (?:my|the) \w+| \w+)) (?=(?:i|ive|my)\b)"
)
# With these, the figure is a wish or a rule, or the clause is a question of its own.
_NO_CLAIM = (
    r"should|need|must|want|goals?|targets?|aim\w*|limit|remind\w*|alerts?|warn|if|will|normal|healthy|enough"
    r"|how|whats?|which"
)


def with_claim_bare(clauses: list[tuple[str, str]], records: Records) -> tuple[int, list[tuple[str, str]]] | None:
    """The claim's place, and the clauses with the claim bare and each request to confirm it as a plain tag."""
    if not any(re.search(rf"\b(?:{_CONFIRMS})\b|\byes$", words) or claims.TAG.fullmatch(words) for words, _ in clauses):
        return None
    pieces = [read_piece(words, end, records) for words, end in clauses]
    places = [place for place, piece in enumerate(pieces) if piece.has_subject and piece.quantities]
    if len(places) != 1 or any(piece.says(_NO_CLAIM) for piece in pieces):
        return None
    place, claim = places[0], pieces[places[0]]
    tags = [at for at, piece in enumerate(pieces) if _asks_to_confirm(piece)]
    bare = _INLINE.sub("", claim.words)
    is_of_own_data = claim.periods or (claim.says("i|ive|my") and claims.names_a_statistic(claim))
    if not (is_of_own_data and (tags or bare != claim.words)):
        return None
    clauses = [("right", end) if at in tags else (words, end) for at, (words, end) in enumerate(clauses)]
    clauses[place] = (re.sub(r" ?(?<![<>])= ?", " ", _REPORTED.sub("", bare)), claim.end)
    return place, clauses


def _asks_to_confirm(piece: Piece) -> bool:
    is_plain = not piece.has_data and len(piece.unknown) < 2
    return is_plain and bool(piece.says(_CONFIRMS) or claims.TAG.fullmatch(piece.words))
