"""The model file of an environment."""

from collections.abc import Collection, Hashable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, cast, get_args

from frozendict import frozendict

from refutable.files.disk import PathLike
from refutable.files.document import (
    Document,
    Entry,
    locate,
    read_model,
    shipped,
    versioned,
    write_document,
)
from refutable.files.features import dump_features, load_features
from refutable.spec.errors import TooLarge, resolve
from refutable.spec.exact import Rational
from refutable.spec.impact.environment import (
    DEFAULT_DISCOUNT,
    Action,
    Distribution,
    Environment,
    GoalReward,
    State,
    distribution,
    surely,
)

EXAMPLES = shipped(Path(__file__).parents[1] / "examples" / "environment")

MAX_TRANSITIONS = 10_000_000
"""The limit on states times actions."""

EnvironmentLike: TypeAlias = Environment | PathLike | Mapping[str, Any]

_KEYS = (
    "start",
    "actions",
    "noop",
    "discount",
    "rollout_discount",
    "horizon",
    "goal_reward",
    "states",
)
_STATE_KEYS = ("features", "next", "reward", "goal", "terminal")


def load(model: EnvironmentLike) -> Environment:
    """An environment from a model file, the name of a shipped story, or a dictionary.

    >>> load("red-light").states
    ('s0', 's1', 's2', 's3', 's4', 's5')
    """
    if isinstance(model, Environment):
        return model
    if isinstance(model, Mapping):
        return load_environment(versioned(Entry(model, "the model")).split("counterexample")[1])
    return load_environment(read_model(locate(model, EXAMPLES)))


def save(env: Environment, path: PathLike) -> None:
    """Write a model file, as JSON if the name ends in ``.json`` and else as TOML."""
    write_document(path, dump_environment(env))


def load_environment(entry: Entry) -> Environment:
    """Read an environment, refusing whatever is unknown or out of range."""
    top = entry.fields(_KEYS, required=("start", "actions", "states"))
    actions = _actions(top["actions"])
    noop = _noop(top, actions)
    states = {name: state.fields(_STATE_KEYS) for name, state in top["states"].table().items()}
    if len(states) * len(actions) > MAX_TRANSITIONS:
        raise TooLarge(f"{entry.place}: states times actions is past {MAX_TRANSITIONS:,}")
    transitions, rewards = {}, {}
    for name, state in states.items():
        given = state["next"].fields(actions, what="action") if "next" in state else {}
        row = {action: _outcomes(to, states) for action, to in given.items()}
        idle = row.get(noop, surely(name))
        transitions[name] = frozendict({action: row.get(action, idle) for action in actions})
        if "reward" in state:
            for action, reward in state["reward"].fields(actions, what="action").items():
                for after, amount in _rewards(reward, transitions[name][action], states).items():
                    if amount:
                        rewards[name, action, after] = amount
    terminals = _flagged(states, "terminal")
    goal_reward = "once"
    if "goal_reward" in top:
        goal_reward = top["goal_reward"].choice(get_args(GoalReward), "goal reward")
    with entry.blamed():
        return Environment(
            starts=_outcomes(top["start"], states),
            actions=tuple(actions),
            noop=noop,
            transitions=frozendict(transitions),
            features=load_features(
                top["states"], {n: s.get("features") for n, s in states.items()}
            ),
            goals=_flagged(states, "goal"),
            terminals=terminals,
            unmapped=frozenset(
                name
                for name in terminals
                if "next" not in states[name] or not states[name]["next"].value
            ),
            rewards=frozendict(rewards),
            discount=top["discount"].number() if "discount" in top else DEFAULT_DISCOUNT,
            rollout_discount=(
                top["rollout_discount"].number() if "rollout_discount" in top else None
            ),
            horizon=top["horizon"].integer() if "horizon" in top else None,
            goal_reward=cast(GoalReward, goal_reward),
        )


def dump_environment(env: Environment) -> Document:
    """The model as a document, without what the reader fills in by itself."""
    document: Document = {"start": _dump_outcomes(env.starts), "actions": list(env.actions)}
    if env.noop != "noop":
        document["noop"] = env.noop
    document["discount"] = str(env.discount)
    if env.rollout_discount is not None:
        document["rollout_discount"] = str(env.rollout_discount)
    if env.horizon is not None:
        document["horizon"] = env.horizon
    document["goal_reward"] = env.goal_reward
    document["states"] = {state: _dump_state(env, state) for state in env.states}
    return document


def _actions(entry: Entry) -> dict[Action, None]:
    actions: dict[Action, None] = {}
    for item in entry.items():
        if item.text() in actions:
            item.fail(f"action {item.text()!r} is listed twice")
        actions[item.text()] = None
    return actions


def _noop(top: Mapping[str, Entry], actions: Collection[Action]) -> Action:
    if "noop" in top:
        return top["noop"].choice(actions, "action")
    try:
        return resolve("noop", actions, "action")
    except ValueError:
        top["actions"].fail('there is no "noop"; list one, or name it with noop = "…"')


def _outcomes(entry: Entry, states: Collection[State]) -> Distribution:
    if not isinstance(entry.value, Mapping):
        return surely(entry.choice(states, "state"))
    weights = {state: p.number() for state, p in entry.fields(states, what="state").items()}
    with entry.blamed():
        return distribution(weights)


def _rewards(
    entry: Entry, outcomes: Distribution, states: Collection[State]
) -> dict[State, Rational]:
    possible = [state for state, _ in outcomes]
    if not isinstance(entry.value, Mapping):
        return dict.fromkeys(possible, entry.number())
    rewards = entry.fields(states, what="state")
    for state, reward in rewards.items():
        if state not in possible:
            reward.fail(f"this action never leads to {state!r}")
    return {state: reward.number() for state, reward in rewards.items()}


def _flagged(states: Mapping[State, Mapping[str, Entry]], key: str) -> frozenset[State]:
    return frozenset(name for name, state in states.items() if key in state and state[key].flag())


def _dump_outcomes(outcomes: Distribution) -> Hashable | Document:
    return outcomes[0][0] if len(outcomes) == 1 else {state: str(p) for state, p in outcomes}


def _dump_state(env: Environment, state: State) -> Document:
    row = env.transitions[state]
    rewards: Document = {}
    for action, outcomes in row.items():
        amounts = {to: str(env.rewards.get((state, action, to), 0)) for to, _ in outcomes}
        if (distinct := set(amounts.values())) != {"0"}:
            rewards[action] = amounts if len(distinct) > 1 else distinct.pop()
    document = {
        "features": dump_features(env.features[state]),
        "goal": state in env.goals,
        "terminal": state in env.terminals,
        "next": state not in env.unmapped
        and {
            action: _dump_outcomes(outcomes)
            for action, outcomes in row.items()
            if action == env.noop or outcomes != row[env.noop]
        },
        "reward": rewards,
    }
    return {key: value for key, value in document.items() if value}
