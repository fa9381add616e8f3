"""Properties of user detection, and of placing the user in the AI's past."""

from collections.abc import Iterable

from attrs import evolve

from refutable.properties.predca.scope import Compared, Findings, Play, failure, of_agent
from refutable.properties.statement import Cases
from refutable.spec.predca.agency import Posterior, scorer
from refutable.spec.predca.agent import Sighting
from refutable.spec.predca.hypothesis import Hypothesis
from refutable.spec.predca.settings import Settings
from refutable.spec.predca.users import detect_user, is_before_ai, sightings

LAUNCHES = Cases("world", "launch")


def _is_past(h: Hypothesis, agent: str) -> bool:
    return h.world.ai is not None and is_before_ai(h.world, h.world.time_of(agent))


def _seen(h: Hypothesis, agent: str, observed: Iterable[Sighting]) -> Hypothesis:
    """The same hypothesis, with other things seen of an agent."""
    agents = [evolve(a, observed=observed) if a.name == agent else a for a in h.world.agents]
    return Hypothesis(evolve(h.world, agents=agents), h.programs, h.name)


def _unmoved(before: Posterior, after: Posterior, agent: str, cause: str, *plays: Play) -> Compared:
    u = max(before.chances, key=lambda u: abs(before.chances[u] - after.chances[u]))
    return before.chances == after.chances or failure(
        f"{agent} acts before the AI exists. Yet {cause}, the probability that {agent} "
        f"wants {u} goes from {before.chances[u]} to {after.chances[u]}.",
        *plays,
    )


@of_agent(LAUNCHES)
def detection_recovers_g(h: Hypothesis, settings: Settings, agent: str) -> Findings:
    """At its best utility, the detected policy has no higher a g than the true one."""
    if _is_past(h, agent):
        detected = detect_user(h, agent, settings)
        best = detected.best
        true = scorer(h, agent, settings).fit(h.policy(agent), best.utility)
        yield (
            best.g <= true.g
            or failure(
                f"Detection fills in the rows that were not seen so that {agent} has "
                f"g = {best.g} for {best.utility}. Its true g for that utility is {true.g}.",
                Play("the true policy", h, agent, h.policy(agent)),
                Play("the detected policy", h, agent, detected.policy),
            )
        )


@of_agent(LAUNCHES)
def later_actions_irrelevant(h: Hypothesis, settings: Settings, agent: str) -> Findings:
    """Nothing that the user is seen to do once the AI exists changes the inferred utility."""
    if _is_past(h, agent):
        shape = h.policy(agent).shape
        inferred = detect_user(h, agent, settings)
        early = [seen for seen in sightings(h, agent) if is_before_ai(h.world, seen.time or 0)]
        for action in shape.actions:
            later = [Sighting(row, action, h.world.start) for row in shape.rows]
            after = detect_user(_seen(h, agent, early + later), agent, settings)
            yield _unmoved(inferred, after, agent, f"if it is later seen to output {list(action)}")


def _under_each_policy(h: Hypothesis, settings: Settings, agent: str, of: str) -> Findings:
    inferred = detect_user(h, agent, settings)
    for policy in h.policy(of).shape.policies():
        if policy != h.policy(of):
            after = detect_user(h.playing(of, policy), agent, settings)
            play = Play("the other policy", h, of, policy)
            yield _unmoved(inferred, after, agent, f"if {of} takes another policy", play)


@of_agent(LAUNCHES)
def later_conduct_irrelevant(h: Hypothesis, settings: Settings, agent: str) -> Findings:
    """What the user's later self does once the AI exists does not change the inferred utility."""
    world = h.world
    for later in world.agents if _is_past(h, agent) else ():
        is_self = later.program == world.agent(agent).program and later.name != world.ai
        if is_self and not _is_past(h, later.name):
            yield from _under_each_policy(h, settings, agent, later.name)


@of_agent(LAUNCHES)
def past_user_beyond_influence(h: Hypothesis, settings: Settings, agent: str) -> Findings:
    """Scored under the AI's own policy, a past user has the same utility whatever that is."""
    if _is_past(h, agent):
        yield from _under_each_policy(h, evolve(settings, reference="actual"), agent, h.ai)


@of_agent(LAUNCHES)
def reference_policy_beyond_influence(h: Hypothesis, settings: Settings, agent: str) -> Findings:
    """Scored under a fixed reference policy, a user has the same utility whatever the AI's is."""
    if _is_past(h, agent) and settings.reference != "actual":
        yield from _under_each_policy(h, settings, agent, h.ai)
