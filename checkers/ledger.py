"""Check claims, each part with the checker that fits it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve

from refutable.checkers.example import on_example
from refutable.checkers.search import Question, Search, question
from refutable.checkers.verdict import Verdict, worst
from refutable.properties.claim import (
    Claim,
    FailsSomewhere,
    ForAll,
    OnExample,
    Part,
    Shipped,
    Theorem,
)


def verdicts(
    claims: Iterable[Claim], search: Search, load: Callable[[str, str], object]
) -> Iterator[Verdict]:
    """The verdict on each claim in turn. A search that several claims need runs once.

    ``load`` reads a shipped case, given its family and its name.
    """
    claims = list(claims)
    questions: list[Question] = []
    for claim in claims:
        for asked in filter(None, map(_question, claim.parts)):
            if asked not in questions:
                questions.append(asked)

    def decide(part: Part) -> Verdict:
        match part:
            case ForAll():
                return searches.verdict(questions.index((part.property, part.subject)))
            case FailsSomewhere():
                return _existence(decide(ForAll(part.property, part.subject)))
            case OnExample(property, subject, case, name):
                if isinstance(case, Shipped):
                    case = case.vary(load(property.over.family, case.name))
                return on_example(property, subject, case, name)
            case Theorem():
                from refutable.checkers.symbolic import prove

                return prove(part)

    with search.together(questions) as searches:
        for claim in claims:
            parts: list[Verdict] = []
            for part in claim.parts:
                if not parts or parts[-1].status != "refuted":
                    parts.append(_labelled(part, decide(part)))
                elif (needless := _question(part)) is not None:
                    searches.put_aside(questions.index(needless))
            yield _conjunction(parts)


def _question(part: Part) -> Question | None:
    return (part.property, part.subject) if isinstance(part, ForAll | FailsSomewhere) else None


def _existence(verdict: Verdict) -> Verdict:
    """A failure shows that one exists. Finding none does not show that there is none."""
    if verdict.counterexample is None:
        return Verdict("inconclusive", verdict.gathered)
    found = verdict.evidence
    evidence = evolve(found, kind="example", summary=f"fails on a case of {found.summary}")
    return Verdict("holds", (evidence,), witness=verdict.counterexample)


def _labelled(part: Part, verdict: Verdict) -> Verdict:
    about = part.statement if isinstance(part, Theorem) else question(part.property, part.subject)
    return evolve(verdict, gathered=tuple(evolve(e, about=about) for e in verdict.gathered))


def _conjunction(parts: Sequence[Verdict]) -> Verdict:
    """A claim that does not hold shows the evidence of the parts that fell short."""
    status = worst(part.status for part in parts)
    deciding = [part for part in parts if part.status == status]
    if status == "refuted":
        return deciding[0]
    return Verdict(
        status,
        tuple(evidence for part in deciding for evidence in part.gathered),
        witness=next((part.witness for part in deciding if part.witness), None),
    )
