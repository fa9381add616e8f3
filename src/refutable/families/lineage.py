"""Worlds in which agents bring one another about. The subjects are precursor relations."""

from refutable.families.world import Scenarios
from refutable.properties.predca import lineage
from refutable.spec.predca.precursors import PrecursorRelation, could_prevent

FAMILY = Scenarios(
    "lineage",
    "precursor relation",
    (PrecursorRelation,),
    [could_prevent],
    [
        lineage.precursor_acyclic,
        lineage.precursor_is_upstream,
        lineage.precursor_transitive,
        lineage.creator_is_precursor,
        lineage.precursor_is_creator,
    ],
    agreement=[lineage.same_precursors],
)
