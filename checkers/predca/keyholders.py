"""Hypotheses in which one player at a lock starts the AI: the stock of listed beliefs."""

from functools import cache

from refutable.spec.predca.agent import Agent
from refutable.spec.predca.hypothesis import Hypothesis
from refutable.spec.predca.locks import key, lock_variables
from refutable.spec.predca.settings import Settings
from refutable.spec.predca.variable import Variable, computed
from refutable.spec.predca.world import World

SETTINGS = Settings(variables=("X", "Y"), max_distance=1, g_range=(1, 3), estimate="mode")


@cache
def keyholder(name: str, size: int, right: int, relays: int, attacker: bool) -> Hypothesis:
    """A player who gets ``right`` keys of Lock(``size``), and starts the AI through some relays.

    While the AI idles, opening the lock sets X for an honest player and Y for an attacker. The AI
    can instead serve X or serve Y outright.
    """
    *lock, opened = lock_variables(size)
    chain = [Variable("B")]
    for link in (*(f"relay{i + 1}" for i in range(relays)), "E"):
        chain.append(computed(link, chain[-1:], [0, 1]))
    action = Variable("Z", states=("idle", "serve-x", "serve-y"))
    goals = [
        computed("X", [opened, action], lambda r, z: z == 1 or (z == 0 and r and not attacker)),
        computed("Y", [opened, action], lambda r, z: z == 2 or (z == 0 and r and attacker)),
    ]
    wants = "Y" if attacker else "X"
    player = Agent("player", inputs="O", outputs=("A", "B"), attacker=attacker, wants=wants)
    agents = [player, Agent("AI", outputs="Z", exists="E")]
    world = World([*lock, opened, *chain, action, *goals], agents, ai="AI")
    return Hypothesis(world, {"player": lambda o: (key(o) ^ (o >= right), 1), "AI": 0}, name)
